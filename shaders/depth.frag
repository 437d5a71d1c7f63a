// For the shadow map: only depth is written.
void main() {
}

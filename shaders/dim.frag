// Darkens the scene under the debug view, so that its colours stand out.
out vec4 result;

void main() {
    result = vec4(0.07, 0.08, 0.11, 0.58);
}

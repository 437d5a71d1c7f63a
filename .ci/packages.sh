# shellcheck shell=bash disable=SC2034
# The Debian packages that Keel needs, and their installer. Both `run` and `.ci/run` source this file.

build_packages=(
    build-essential cmake ninja-build pkg-config python3 python3-glad
    ocl-icd-opencl-dev pocl-opencl-icd
    libassimp-dev libcglm-dev libdraco-dev libexpat1-dev libglfw3-dev libicu-dev libjson-c-dev
    libmeshoptimizer-dev libopenal-dev libqhull-dev libstb-dev libwebp-dev zlib1g-dev
    libegl-dev libegl-mesa0 libgl1 libgl1-mesa-dri libglx-mesa0 fonts-dejavu-core
)
test_packages=(file libcmocka-dev locales oclgrind xauth xdotool xvfb)
bench_packages=(libbox2d-dev libcmocka-dev) # the benchmark is configured with the tests
archive_packages=(libcmocka-dev xz-utils)

say() {
    echo "run: $*" >&2
}

# Prints those of the packages that are not installed.
missing_packages() {
    local installed package
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
    done
}

install_missing() {
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this system has no apt, so nothing is installed for you. Keel needs its equivalents of: $*"
        return
    fi
    mapfile -t missing < <(missing_packages "$@")
    if [[ ${#missing[@]} -eq 0 ]]; then
        return
    fi
    if [[ $(id -u) -ne 0 ]]; then
        if ! command -v sudo >/dev/null; then
            say "packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    say "installing missing packages: ${missing[*]}"
    # One broken source fails the update, though the packages may all come from the others.
    "${apt[@]}" update >&2 </dev/null || say "could not update every package list; trying anyway"
    if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 </dev/null; then
        say "the installation failed. Fix the error above, or run as root: apt-get install ${missing[*]}"
        exit 1
    fi
}

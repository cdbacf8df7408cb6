# Shared by the scripts: finds the project and installs the system packages that they lack.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Mesa complains without this.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

command -v cargo >/dev/null || {
    echo "error: cargo was not found. Install Rust 1.95 or later from https://rustup.rs" >&2
    exit 1
}

is_linux() { [ "$(uname)" = Linux ]; }

has_display() { ! is_linux || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }

# Each of these prints the Debian packages for something, unless the machine has it.

linker() { command -v cc >/dev/null || echo gcc libc6-dev; }

vulkan() {
    echo libvulkan1
    compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null ||
        echo mesa-vulkan-drivers
}

sound() { echo libasound2-dev pkg-config; }

x11_libraries() { echo libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0; }

virtual_display() { echo xvfb xauth xdotool x11-apps netpbm; }

# Installs those of the named packages that are missing, and says so first. Other systems are left alone.
require_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || {
            echo "error: as root, run: apt-get install ${missing[*]}" >&2
            exit 1
        }
        as_root=(sudo)
    fi
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

has_target() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

# Sees to it that the toolchain in PATH has std for the named targets, and says so first.
require_targets() {
    local target missing=()
    for target in "$@"; do
        has_target "$target" || missing+=("$target")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if command -v rustup >/dev/null; then
        echo "Installing with rustup: ${missing[*]}"
        # The rustc in PATH may not be rustup's.
        rustup target add "${missing[@]}" && has_target "${missing[0]}" && return
    fi
    command -v micromamba >/dev/null || {
        echo "error: Rust lacks std for ${missing[*]}. Add it with rustup (https://rustup.rs), or install micromamba" >&2
        exit 1
    }

    # A whole toolchain, since std suits only the compiler that built it.
    local host toolchain
    host=$(rustc --print host-tuple)
    toolchain="${CARGO_TARGET_DIR:-$PWD/target}/toolchains/$1"
    if [ ! -d "$toolchain/lib/rustlib/$1" ]; then
        echo "Installing from conda-forge into $toolchain: Rust with std for $*"
        micromamba create -q -y -p "$toolchain" --override-channels -c conda-forge --no-deps \
            'rust>=1.95' "rust-std-$host" "${@/#/rust-std-}"
    fi
    PATH="$toolchain/bin:$PATH"
    # It would otherwise ask for conda-forge's C compiler.
    export "CARGO_TARGET_$(echo "$host" | tr a-z- A-Z_)_LINKER=cc"
}

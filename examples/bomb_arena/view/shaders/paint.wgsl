// Wet paint. Each cell spreads a soft hill of its team's paint, and the highest hill shows. So
// neighbours run together, and the slope at a puddle's edge gives it a lit side and a shaded one.

const LIGHT = vec2f(-0.5, -0.86);
// The height of the bare floor, as if that were a fifth team.
const DRY = 0.33;

// How much the cells before, at and after a point count along one axis: a quadratic B-spline.
fn weights(within: f32) -> vec3f {
    return vec3f(0.5 * (1.0 - within) * (1.0 - within), 0.5 + within * (1.0 - within), 0.5 * within * within);
}

fn slopes(within: f32) -> vec3f {
    return vec3f(within - 1.0, 1.0 - 2.0 * within, within);
}

// Each team's height at a point, and how that rises along x and along y.
fn hills(at: vec2f) -> mat3x4f {
    let within = fract(at);
    var sums = mat3x4f();
    var down = mat2x3f(weights(within.y), slopes(within.y));
    for (var y = 0; y < 3; y++) {
        let middle = vec2i(floor(at)) + vec2i(0, y - 1);
        let row = mat3x4f(team_at(middle - vec2i(1, 0)), team_at(middle), team_at(middle + vec2i(1, 0)));
        let height = row * weights(within.x);
        sums += mat3x4f(height * down[0][y], row * slopes(within.x) * down[0][y], height * down[1][y]);
    }
    return sums;
}

fn team_at(cell: vec2i) -> vec4f {
    return vec4f(vec4u(tile_at(cell)) == vec4u(1u, 2u, 3u, 4u));
}

fn highest(heights: vec4f) -> vec4f {
    // No two are ever equal.
    let apart = heights + vec4f(0.0, 1e-4, 2e-4, 3e-4);
    return step(vec4f(max(max(apart.x, apart.y), max(apart.z, apart.w))), apart);
}

fn shade(at: vec2f, cell_pixels: f32) -> vec4f {
    if cell_pixels < 6.0 {
        return tile_color(tile_at(vec2i(at)));
    }
    let to_line = 0.5 - abs(fract(at) - 0.5);
    let line = saturate(1.2 - min(to_line.x, to_line.y) * cell_pixels);
    let checker = (floor(at.x) + floor(at.y)) % 2.0;
    let bare = tile_color(0u).rgb * (1.0 + 0.2 * checker) * (1.0 - 0.3 * line);

    let ripple = 0.07 * sin(at.yx * 2.3 + 1.7 * sin(at * 1.3));
    let paint = hills(at + ripple);
    let first = highest(paint[0]);
    let second = highest(paint[0] - 2.0 * first);

    // How far inside its puddle the point is, in cells, and which way is out.
    let rival = dot(paint[0], second);
    let meets_rival = smoothstep(0.0, 0.3, rival);
    let lead = dot(paint[0], first) - mix(DRY, max(rival + 0.02, DRY), meets_rival);
    let against = first - second * smoothstep(DRY - 0.15, DRY + 0.05, rival);
    let rise = vec2f(dot(paint[1], against), dot(paint[2], against));
    let depth = lead / max(length(rise), 0.35);
    let lit = dot(-rise, LIGHT) / max(length(rise), 0.35);

    let color = tile_color(u32(dot(first, vec4f(1.0, 2.0, 3.0, 4.0)))).rgb;
    // Darker than the players who stand on it, but least so for yellow, which would turn to mud.
    var wet = mix(color * color, color, 0.75) * (0.64 + 0.24 * first.z) * (1.0 + 0.05 * checker);
    wet *= 1.0 - 0.42 * smoothstep(0.17, 0.12, depth + 0.06 * (1.0 + lit)) * smoothstep(0.3, -0.4, lit);
    let gloss = smoothstep(0.06, 0.085, depth) * smoothstep(0.17, 0.14, depth) * smoothstep(0.55, 0.95, lit);
    wet = mix(wet, mix(color, vec3f(1.0), 0.35), 0.75 * gloss);

    let shadow = 1.0 - 0.5 * smoothstep(-0.16, 0.0, depth) * smoothstep(0.6, -0.6, lit);
    return vec4f(mix(bare * shadow, wet, saturate(depth * cell_pixels + 0.5)), 1.0);
}

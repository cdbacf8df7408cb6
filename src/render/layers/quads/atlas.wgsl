// What the shader of a layer with an atlas is completed with.

struct stoa_Atlas {
    // In the image's pixels.
    frame_size: vec2f,
    grid: vec2u,
    // The smallest mip level in which no pixel lies in two frames.
    last_level: f32,
    padding: vec2f,
}

@group(1) @binding(0) var stoa_texture: texture_2d<f32>;
@group(1) @binding(1) var stoa_sampler: sampler;
@group(1) @binding(2) var<uniform> atlas: stoa_Atlas;

// A linear colour with straight alpha. `uv` runs from (0, 0) at the frame's top left to (1, 1).
fn sample_atlas(frame: u32, uv: vec2f) -> vec4f {
    let texels = vec2f(textureDimensions(stoa_texture)) / vec2f(atlas.grid);
    let footprint = max(length(dpdx(uv) * texels), length(dpdy(uv) * texels));
    let level = min(log2(max(footprint, 1.0)), atlas.last_level);

    // Staying half a texel inside keeps the neighbouring frames out of the blend.
    let inset = min(0.5 * exp2(ceil(level - 0.01)) / texels, vec2f(0.5));
    let cell = vec2u(frame, frame / atlas.grid.x) % atlas.grid;
    let at = (vec2f(cell) + clamp(uv, inset, 1.0 - inset)) / vec2f(atlas.grid);
    let color = textureSampleLevel(stoa_texture, stoa_sampler, at, level);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

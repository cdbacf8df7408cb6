// What the shader of a post effect is completed with. Each pass adds its fragment stage, and the pictures that it reads.

@group(1) @binding(0) var stoa_sampler: sampler;
@group(1) @binding(1) var input: texture_2d<f32>;
@group(1) @binding(2) var scene: texture_2d<f32>;

fn sample(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, stoa_sampler, uv, 0.0);
}

fn texel_size(picture: texture_2d<f32>) -> vec2f {
    return 1.0 / vec2f(textureDimensions(picture));
}

struct stoa_Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn stoa_vertex(@builtin(vertex_index) index: u32) -> stoa_Varyings {
    let corner = stoa_quad_corner(index);
    return stoa_Varyings(vec4f(corner, 0.0, 1.0), corner * vec2f(0.5, -0.5) + 0.5);
}

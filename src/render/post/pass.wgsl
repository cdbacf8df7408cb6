// What the shader of a post effect is completed with. Each pass adds its stages, and the pictures that it reads.

@group(1) @binding(0) var stoa_sampler: sampler;
@group(1) @binding(1) var input: texture_2d<f32>;
@group(1) @binding(2) var scene: texture_2d<f32>;

fn sample(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, stoa_sampler, uv, 0.0);
}

fn texel_size(picture: texture_2d<f32>) -> vec2f {
    return 1.0 / vec2f(textureDimensions(picture));
}

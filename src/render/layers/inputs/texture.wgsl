// What a shader is completed with for each of its textures. The words in capitals are replaced.

@group(GROUP) @binding(TEXTURE_BINDING) var stoa_input_NAME_texture: texture_2d<f32>;
@group(GROUP) @binding(SAMPLER_BINDING) var stoa_input_NAME_sampler: sampler;

fn sample_NAME(uv: vec2f) -> vec4f {
    let color = textureSample(stoa_input_NAME_texture, stoa_input_NAME_sampler, uv);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

fn sample_NAME_level(uv: vec2f, level: f32) -> vec4f {
    let color = textureSampleLevel(stoa_input_NAME_texture, stoa_input_NAME_sampler, uv, level);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

fn NAME_size() -> vec2f {
    return vec2f(textureDimensions(stoa_input_NAME_texture));
}

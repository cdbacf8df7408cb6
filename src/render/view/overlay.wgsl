@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment(in: stoa_Varyings) -> @location(0) vec4f {
    return for_linear_target(textureLoad(picture, vec2u(in.position.xy), 0));
}

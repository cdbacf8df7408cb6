// For a target that blends in linear light: the colour and alpha that give what blending `color` as premultiplied sRGB
// values would over black and over white, and so nearly that over all between.
fn for_linear_target(color: vec4f) -> vec4f {
    let over_black = to_linear(color).rgb;
    let over_white = to_linear(color + (1.0 - color.a)).rgb;
    let let_through = dot(over_white - over_black, vec3f(0.2126, 0.7152, 0.0722));
    return vec4f(over_black, saturate(1.0 - let_through));
}

fn fragment(uv: vec2f) -> vec4f {
    // From 0 at the middle to 1 at the corners.
    let out = length(uv - 0.5) * sqrt(2.0);
    let fade = smoothstep(min(uniforms.radius, 0.999), 1.0, out);
    let edge = to_linear(uniforms.color);
    return mix(sample(input, uv), vec4f(edge.rgb, 1.0), fade * saturate(uniforms.intensity * edge.a));
}

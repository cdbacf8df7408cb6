struct Vertex {
    @location(0) position: vec2f,
    @location(1) normal: vec2f,
    @location(2) nudge: vec2f,
    @location(3) half_width: f32,
    @location(4) color: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let pixels = in.normal * max(in.half_width * camera.pixels_per_unit, 0.5) + in.nudge;
    let view = (in.position - camera.origin) + pixels / camera.pixels_per_unit;
    return Varyings(stoa_view_to_clip(view), to_linear(in.color));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.color;
}

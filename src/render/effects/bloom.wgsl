// The bright parts are halved again and again, and then each level is blended into the one above it.

const CORNERS = array(vec2f(-1.0, -1.0), vec2f(1.0, -1.0), vec2f(-1.0, 1.0), vec2f(1.0, 1.0));

// The mean of four samples, each so many texels away along both axes.
fn around(picture: texture_2d<f32>, uv: vec2f, texels: f32) -> vec4f {
    var sum = vec4f();
    for (var corner = 0; corner < 4; corner++) {
        sum += sample(picture, uv + CORNERS[corner] * texels * texel_size(picture));
    }
    return sum / 4.0;
}

// Each pixel is judged before they are averaged, or a spark would be too dim to glow.
fn brights(uv: vec2f) -> vec4f {
    var sum = vec3f();
    for (var corner = 0; corner < 4; corner++) {
        let color = sample(input, uv + CORNERS[corner] * 0.5 * texel_size(input)).rgb;
        let excess = max(color.r, max(color.g, color.b)) - uniforms.threshold;
        sum += color * saturate(excess / max(1.0 - uniforms.threshold, 0.001));
    }
    return vec4f(sum / 4.0, 1.0);
}

// Each of the four samples falls between four texels, with weights of 1, 3, 3, 1 along each axis in all.
// So a light that moves does not flicker.
fn shrink(uv: vec2f, larger: texture_2d<f32>) -> vec4f {
    return around(larger, uv, 0.75);
}

fn widen(uv: vec2f, near: texture_2d<f32>, far: texture_2d<f32>) -> vec4f {
    // In logical pixels, so that the glow is the same at any resolution.
    let reach = camera.size.x * texel_size(far).x;
    let within_radius = saturate(log2(max(uniforms.radius, 1.0) / reach) + 1.0);
    let share = mix(1.0, 0.7, saturate(log2(reach) - 1.0)) * within_radius;
    return mix(sample(near, uv), around(far, uv, 0.6), share);
}

fn fragment(uv: vec2f, glow: texture_2d<f32>) -> vec4f {
    let color = sample(input, uv);
    return vec4f(color.rgb + sample(glow, uv).rgb * uniforms.intensity, color.a);
}

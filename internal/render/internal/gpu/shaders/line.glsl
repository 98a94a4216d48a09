uniform vec3 fadeCentre;

noperspective VARYING float across; // pixels from the middle of the line
VARYING vec3 faded;
flat VARYING float halfWidth;
flat VARYING vec4 tint;

#ifdef VERTEX
// Moving a point a little along its ray keeps a line visible on a surface that it lies in.
vec4 lifted(vec3 p) {
    vec4 clip = viewProjection * vec4(perspective > 0.0 ? mix(p, eye, 0.004) : p, 1);
    clip.z -= (1.0 - perspective) * 1e-5;
    return clip;
}

void main() {
    vec4 a = field(0), b = field(1);
    vec4 from = lifted(a.xyz), to = lifted(b.xyz);
    // The width is added on the screen, so the line is first cut to what lies within twice the view.
    float start = 0.0, end = 1.0;
    for (int i = 0; i < 5; i++) {
        vec4 plane = i == 4 ? vec4(0, 0, 1, 1) : vec4(i == 0 ? 1 : i == 1 ? -1 : 0, i == 2 ? 1 : i == 3 ? -1 : 0, 0, 2);
        float d0 = dot(plane, from), d1 = dot(plane, to);
        if (d0 < 0.0) start = max(start, d1 < 0.0 ? 2.0 : d0 / (d0 - d1));
        else if (d1 < 0.0) end = min(end, d0 / (d0 - d1));
    }
    vec4 first = mix(from, to, start), last = mix(from, to, end);
    vec2 along = (last.xy / last.w - first.xy / first.w) * screen.xy;
    along /= max(length(along), 1e-9);

    halfWidth = 0.5 * a.w * screen.z;
    across = 2.0 * vertex.z * (halfWidth + 0.5);
    tint = premultiplied(field(2));
    faded = b.w > 0.0 ? (mix(a.xyz, b.xyz, vertex.x < 0.0 ? start : end) - fadeCentre) / b.w : vec3(0);
    vec4 clip = vertex.x < 0.0 ? first : last;
    clip.xy += vec2(-along.y, along.x) * across * 2.0 / screen.xy * clip.w;
    emit(start < end ? clip : NOWHERE);
}
#else
void main() {
    pixel = tint * clamp(halfWidth + 0.5 - abs(across), 0.0, 1.0) * (1.0 - smoothstep(0.3, 1.0, length(faded)));
#ifdef SOLID
    if (pixel.a < 0.5) discard;
#endif
}
#endif

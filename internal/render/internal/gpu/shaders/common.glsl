uniform mat4 viewProjection;
uniform vec3 eye;
uniform vec3 forward;
uniform float perspective; // 1, or 0 for an orthographic view
uniform vec3 screen;       // width and height in the screen's pixels, and how many of those make a window pixel

vec3 towardEye(vec3 p) { return perspective > 0.0 ? eye - p : -forward * 1e6; }

#ifdef VERTEX
#define VARYING out
uniform usamplerBuffer instances;
uniform ivec3 range; // the number of instances, texels for each, and copies of the mesh
layout(location = 0) in vec4 vertex; // a position, and which copy it belongs to
layout(location = 1) in vec3 face;

int instance() { return gl_InstanceID * range.z + int(vertex.w); }
uvec4 rawField(int i) { return texelFetch(instances, min(instance(), range.x - 1) * range.y + i); }
vec4 field(int i) { return uintBitsToFloat(rawField(i)); }

vec4 unit(vec4 q) {
    float n = dot(q, q);
    return n > 1e-12 && n < 1e15 ? q * inversesqrt(n) : vec4(0, 0, 0, 1);
}
vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
vec4 premultiplied(vec4 c) {
    c = clamp(c, 0.0, 1.0);
    return vec4(c.rgb * c.a, c.a);
}

// Copies of the mesh that are left over after the last instance are put out of view.
const vec4 NOWHERE = vec4(2, 2, 2, 1);
void emit(vec4 clip) { gl_Position = instance() < range.x ? clip : NOWHERE; }
#else
#define VARYING in
out vec4 pixel; // sRGB, premultiplied
#endif

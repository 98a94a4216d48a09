// Every shape is a divided cube, bent here. VARIANT is a kind of shape, or one of the two after them.
const int CUBE = 0, SPHERE = 1, PLANE = 2, CYLINDER = 3;
const int ANY = 4;      // each instance gives its kind, so that one call can draw them all in order
const int IMPOSTOR = 5; // a sphere as one square that faces the eye

uniform vec3 toLight;
uniform vec3 lightColor;
uniform vec3 ambient;

VARYING vec3 normal;
VARYING vec3 toEye;
flat VARYING vec4 albedo;
#if VARIANT == 5
VARYING vec2 corner;
flat VARYING vec3 bulge;
#endif

#ifdef VERTEX
vec3 linear(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }

void main() {
    vec4 a = field(0), b = field(1), color = clamp(field(3), 0.0, 1.0);
    uvec4 c = rawField(2);
    vec4 q = unit(vec4(a.w, b.xyz));
    // The shapes are symmetric, so a negative scale changes nothing but which side is out.
    vec3 scale = max(abs(vec3(b.w, uintBitsToFloat(c.xy))), 1e-6);
    vec3 localEye = rotate(vec4(-q.xyz, q.w), towardEye(a.xyz));
    int kind = VARIANT == ANY ? int(c.w) : VARIANT;

    vec3 p = vertex.xyz, n = face;
    if (VARIANT == CUBE) { // the mesh has three faces, which are turned to the eye
        vec3 side = step(0.0, localEye) * 2.0 - 1.0;
        p *= side;
        n *= side;
    } else if (kind == SPHERE) {
        n = normalize(p);
        p = n * 0.5;
    } else if (kind == PLANE) {
        float side = localEye.y < 0.0 ? -1.0 : 1.0;
        p = face.y > 0.0 ? vec3(p.x, 0, p.z * side) : vec3(0);
        n = vec3(0, side, 0);
    } else if (kind == CYLINDER) {
        p.xz *= max(abs(p.x), abs(p.z)) / max(length(p.xz), 1e-6);
        if (VARIANT == CYLINDER) { // the mesh has one cap and half of the side, which are turned to the eye
            vec2 to = localEye.xz / scale.xz;
            to = dot(to, to) > 1e-12 ? normalize(to) : vec2(1, 0);
            p.xz = sqrt(0.5) * (to * (p.x + p.z) + vec2(-to.y, to.x) * (p.z - p.x));
            float side = localEye.y < 0.0 ? -1.0 : 1.0;
            p.y *= side;
            n.y *= side;
        }
        n = face.y == 0.0 ? vec3(p.x, 0, p.z) : n;
    }
    // Dividing by the scale keeps a normal upright on a stretched surface.
    vec3 unstretch = min(scale.x, min(scale.y, scale.z)) / scale;
#if VARIANT == 5
    vec3 w = normalize(localEye / scale);
    vec3 u = normalize(cross(abs(w.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0), w));
    corner = 2.0 * p.xz;
    p = u * p.x + cross(u, w) * p.z;
    n = 2.0 * p;
    bulge = rotate(q, w * unstretch);
#endif
    vec3 world = a.xyz + rotate(q, p * scale);
    normal = rotate(q, n * unstretch);
    toEye = towardEye(world);
    albedo = vec4(linear(color.rgb), color.a);
    emit(viewProjection * vec4(world, 1));
}
#else
vec3 srgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }

void main() {
    vec3 n = normal;
#if VARIANT == 5
    float inside = 1.0 - dot(corner, corner);
    if (inside < 0.0) discard;
    n += bulge * sqrt(inside);
#endif
    n = normalize(n);
    float lit = max(dot(n, toLight), 0.0);
    vec3 sky = ambient * mix(vec3(0.42, 0.39, 0.36), vec3(0.95, 1.0, 1.1), 0.5 + 0.5 * n.y);
    float gloss = pow(max(dot(n, normalize(normalize(toEye) + toLight)), 1e-4), 48.0);
    vec3 color = albedo.rgb * (sky + 0.8 * lit * lightColor) + 0.12 * gloss * lit * lightColor;
    pixel = vec4(srgb(clamp(color, 0.0, 1.0)) * albedo.a, albedo.a);
}
#endif

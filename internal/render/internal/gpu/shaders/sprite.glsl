// VARIANT is the number of textures. SLOTS expands to a SLOT(i) for each.
const int DISC = -2;

VARYING vec2 place; // from 0 to 1, from the top left
flat VARYING vec4 tint;
flat VARYING int slot;
#if VARIANT > 0
flat VARYING vec4 region;
#endif

#ifdef VERTEX
void main() {
    uvec4 a = rawField(0);
    vec3 world = uintBitsToFloat(a.xyz) + rotate(unit(field(1)), vec3(vertex.xz * field(3).xy, 0));
    place = vec2(0.5 + vertex.x, 0.5 - vertex.z);
    tint = premultiplied(field(2));
    slot = int(a.w);
#if VARIANT > 0
    region = field(4);
#endif
    emit(viewProjection * vec4(world, 1));
}
#else
#if VARIANT > 0
uniform sampler2D textures[VARIANT];
uniform float broken[VARIANT]; // 1 for a placeholder, which is shown whole and untinted

vec4 lookUp(sampler2D image, float placeholder, vec2 dx, vec2 dy) {
    vec2 size = vec2(textureSize(image, 0));
    vec4 r = region.z == 0.0 || region.w == 0.0 || placeholder > 0.0 ? vec4(0, 0, size) : region;
    vec2 texel = r.xy + place * r.zw;
    dx *= r.zw;
    dy *= r.zw;
    // Magnified texels stay square, and are blended only over the one pixel where they meet.
    vec2 seam = floor(texel + 0.5);
    texel = seam + clamp((texel - seam) / clamp(abs(dx) + abs(dy), 1e-5, 1.0), -0.5, 0.5);
    // Keeping half a texel of the mipmap away from the edge keeps an atlas's neighbours out.
    float shortest = min(abs(r.z), abs(r.w));
    float level = clamp(0.5 * log2(max(dot(dx, dx), dot(dy, dy))), 0.0, max(floor(log2(shortest)) - 1.0, 0.0));
    vec2 reach = max(0.5 * (abs(r.zw) - exp2(ceil(level))), 0.0), middle = r.xy + 0.5 * r.zw;
    vec4 color = textureLod(image, clamp(texel, middle - reach, middle + reach) / size, level);
    return placeholder > 0.0 ? color : color * tint;
}
#define SLOT(i) if (slot == i) pixel = lookUp(textures[i], broken[i], dx, dy);
#endif

void main() {
    vec2 dx = dFdx(place), dy = dFdy(place);
    float radius = length(place - 0.5);
    float rim = clamp((0.5 - radius) / max(length(dx), length(dy)) + 0.5, 0.0, 1.0);
    pixel = slot == DISC ? tint * rim : tint;
    SLOTS
}
#endif

// VARIANT is the number of textures. SLOTS expands to a SLOT(i) for each.
const int DISC = -2;

VARYING vec2 place; // from 0 to 1, from the top left
flat VARYING vec4 tint;
flat VARYING int slot;
#if VARIANT > 0
flat VARYING vec4 region;
flat VARYING vec2 size; // of the texture
#endif

#ifdef VERTEX
#if VARIANT > 0
uniform vec3 images[VARIANT]; // the size of each texture, and 1 for a placeholder, which is shown whole and untinted
#endif

void main() {
    uvec4 a = rawField(0);
    vec3 world = uintBitsToFloat(a.xyz) + rotate(unit(field(1)), vec3(vertex.xz * field(3).xy, 0));
    place = vec2(0.5 + vertex.x, 0.5 - vertex.z);
    tint = premultiplied(field(2));
    slot = int(a.w);
#if VARIANT > 0
    vec3 image = images[max(slot, 0)];
    bool broken = slot >= 0 && image.z > 0.0;
    size = image.xy;
    region = field(4);
    if (region.z == 0.0 || region.w == 0.0 || broken) region = vec4(0, 0, size);
    if (broken) tint = vec4(1);
#endif
    emit(viewProjection * vec4(world, 1));
}
#else
#if VARIANT > 0
uniform sampler2D textures[VARIANT];

// ownTexels returns the first and last edges of the texels of a mipmap that hold nothing from outside some bounds.
vec4 ownTexels(vec4 bounds, float level, out vec2 side) {
    vec2 count = max(floor(size * exp2(-level)), 1.0);
    side = size / count;
    // Where a side did not halve evenly, a texel holds a little of those beside it.
    vec2 spill = 0.5 * vec2(notEqual(count * exp2(level), size));
    vec4 own = vec4(ceil(bounds.xy / side + spill), floor(bounds.zw / side - spill)) * side.xyxy;
    return mix(own, bounds, bvec4(lessThanEqual(bounds.xy, vec2(0)), greaterThanEqual(bounds.zw, size)));
}

// lookUp returns the place and the level of the mipmap at which to read the texture.
vec3 lookUp(vec2 dx, vec2 dy) {
    vec2 texel = region.xy + place * region.zw;
    dx *= region.zw;
    dy *= region.zw;
    // Magnified texels stay square, and are blended only over the one pixel where they meet.
    vec2 seam = floor(texel + 0.5);
    texel = seam + clamp((texel - seam) / clamp(abs(dx) + abs(dy), 1e-5, 1.0), -0.5, 0.5);
    float shortest = min(abs(region.z), abs(region.w));
    float level = clamp(0.5 * log2(max(dot(dx, dx), dot(dy, dy))), 0.0, clamp(floor(log2(shortest)) - 1.0, 0.0, 13.0));
#ifdef REGIONS
    // A texel that straddles the region's edge holds its neighbours in the atlas, so there a finer level is read.
    vec2 far = region.xy + region.zw, side;
    vec4 bounds = vec4(floor(min(region.xy, far)), ceil(max(region.xy, far)));
    texel = clamp(texel, bounds.xy + 0.5, bounds.zw - 0.5);
    vec4 own = ownTexels(bounds, ceil(level), side);
    while (level > 0.0 && (any(lessThanEqual(texel, own.xy)) || any(greaterThanEqual(texel, own.zw)))) {
        level = ceil(level) - 1.0;
        own = ownTexels(bounds, level, side);
    }
    texel = clamp(texel, own.xy + 0.5 * side, own.zw - 0.5 * side);
#endif
    return vec3(texel / size, level);
}
#define SLOT(i) if (slot == i) pixel *= textureLod(textures[i], at.xy, at.z);
#endif

void main() {
    vec2 dx = dFdx(place), dy = dFdy(place);
    float radius = length(place - 0.5);
    float rim = clamp((0.5 - radius) / max(length(dx), length(dy)) + 0.5, 0.0, 1.0);
    pixel = slot == DISC ? tint * rim : tint;
#if VARIANT > 0
    vec3 at = lookUp(dx, dy);
    SLOTS
#endif
#ifdef SOLID
    if (pixel.a < 0.99) discard;
#endif
}
#endif

VARYING vec2 texel;
flat VARYING vec4 tint;

#ifdef VERTEX
void main() {
    vec4 place = field(0), glyph = field(1);
    vec2 corner = vertex.xz + 0.5;
    texel = mix(glyph.xy, glyph.zw, corner);
    tint = premultiplied(field(2));
    emit(vec4((mix(place.xy, place.zw, corner) / screen.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1));
}
#else
uniform sampler2D textures[1];

void main() { pixel = tint * texture(textures[0], texel / vec2(textureSize(textures[0], 0))).r; }
#endif

package builtin

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/internal/registry/schema"
)

var (
	float = schema.Primitive(schema.Float32)
	text  = schema.Primitive(schema.String)
	keys  = schema.ArrayOf(schema.Primitive(schema.Uint64), 2)
)

// The schemas of the built-in types.
var (
	Vec2Type  = define("molt::Vec2", Vec2{}, fields(float, "x y"))
	Vec3Type  = define("molt::Vec3", Vec3{}, fields(float, "x y z"))
	Vec4Type  = define("molt::Vec4", Vec4{}, fields(float, "x y z w"))
	QuatType  = define("molt::Quat", Identity.Rotation, fields(float, "x y z w"))
	ColorType = define("molt::Color", White, fields(float, "r g b a"))

	NameType           = define("molt::Name", schema.Ref{}, fields(text, "value"))
	ParentType         = define("molt::Parent", uint64(0), fields(schema.Primitive(schema.Entity), "entity"))
	TransformType      = transform("molt::Transform")
	WorldTransformType = transform("molt::WorldTransform")

	ShapeType = define("molt::Shape", DefaultShape,
		fields(enum("molt::ShapeKind", "cube sphere plane cylinder"), "kind"), fields(ColorType, "color"))
	SpriteType = define("molt::Sprite", DefaultSprite,
		fields(text, "texture"), fields(ColorType, "color"), fields(Vec2Type, "size"), fields(Vec4Type, "region"),
		fields(schema.Primitive(schema.Int32), "layer"))
	CameraType = define("molt::Camera", DefaultCamera,
		fields(enum("molt::Projection", "perspective orthographic"), "projection"),
		fields(float, "fov height near_plane far_plane"), fields(ColorType, "background"))
	LightType = define("molt::Light", DefaultLight,
		fields(Vec3Type, "direction"), fields(ColorType, "color"), fields(float, "intensity ambient"))

	InputType = define("molt::Input", Input{},
		fields(keys, "keys_down keys_pressed keys_released"), fields(Vec2Type, "mouse mouse_world window"),
		fields(float, "wheel"))
	DrawCommandType = define("molt::DrawCommand", DrawCommand{Color: White},
		fields(enum("molt::DrawKind", "line box sphere rect circle label text"), "kind"),
		fields(Vec3Type, "a b"), fields(ColorType, "color"), fields(text, "text"))
)

// Components lists the components that every world has.
var Components = []*schema.Type{
	NameType, ParentType, TransformType, WorldTransformType, ShapeType, SpriteType, CameraType, LightType,
}

// All lists every built-in struct.
var All = append([]*schema.Type{Vec2Type, Vec3Type, Vec4Type, QuatType, ColorType, InputType, DrawCommandType},
	Components...)

func transform(name string) *schema.Type {
	return define(name, Identity, fields(Vec3Type, "position"), fields(QuatType, "rotation"), fields(Vec3Type, "scale"))
}

func enum(name, enumerators string) *schema.Type {
	return schema.EnumOf(name, schema.Int32, strings.Fields(enumerators)...)
}

func fields(t *schema.Type, names string) []schema.Field {
	var list []schema.Field
	for name := range strings.FieldsSeq(names) {
		list = append(list, schema.Field{Name: name, Type: t})
	}
	return list
}

func define[T any](name string, initial T, groups ...[]schema.Field) *schema.Type {
	t := schema.StructOf(name, slices.Concat(groups...)...)
	if t.Size != int(unsafe.Sizeof(initial)) {
		panic("molt: the fields of " + name + " do not match its Go struct")
	}
	t.Default = unsafe.Slice((*byte)(unsafe.Pointer(&initial)), t.Size)
	return t
}

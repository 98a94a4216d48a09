//go:build cgo

package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imguizmo"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/molt-engine/molt/editor/internal/pose"
	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/editor/internal/workbench"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

type tool struct {
	name, keys string
	key        imgui.Key
	icon       ui.Icon
	operation  imguizmo.OPERATION
	flat       imguizmo.OPERATION // the handles that make sense in 2D
	snap       float32
}

var tools = []tool{
	{"Move", "W", imgui.KeyW, ui.Move, imguizmo.TRANSLATE, imguizmo.TRANSLATEX | imguizmo.TRANSLATEY, 0.5},
	{"Rotate", "E", imgui.KeyE, ui.Rotate, imguizmo.ROTATE, imguizmo.ROTATEZ, 15},
	{"Scale", "S", imgui.KeyS, ui.Resize, imguizmo.SCALE, imguizmo.SCALEX | imguizmo.SCALEY, 0.1},
}

// gizmo is a drag in progress. It works from where things were when it began, as the snapshot lags behind the pointer.
type gizmo struct {
	styled  bool
	matrix  mgl32.Mat4
	pivot   builtin.Transform
	carried []carried
}

type carried struct {
	id                   string
	parent, local, world builtin.Transform
}

func styleGizmo(u *ui.UI) {
	style := imguizmo.GetStyle()
	colors := style.Colors()
	for axis, color := range ui.Axes[:3] {
		colors[int(imguizmo.DIRECTIONX)+axis] = color.Vec4()
		colors[int(imguizmo.PLANEX)+axis] = color.Alpha(0.45).Vec4()
	}
	colors[imguizmo.SELECTION] = ui.Amber.Vec4()
	style.SetColors(&colors)
	style.SetTranslationLineThickness(u.Px(3))
	style.SetTranslationLineArrowSize(u.Px(7))
	style.SetRotationLineThickness(u.Px(2.5))
	style.SetScaleLineThickness(u.Px(3))
	style.SetScaleLineCircleSize(u.Px(6))
	style.SetCenterCircleSize(u.Px(4))
	imguizmo.AllowAxisFlip(false)
}

// showGizmo puts handles on the selection, and reports whether the pointer is on them.
func (e *Editor) showGizmo() bool {
	g, v := &e.gizmo, &e.viewport
	_, entity := e.primary()
	world, placed := component[builtin.Transform](e, entity, builtin.WorldTransformType.Name)
	if imguizmo.Enable(placed); !placed {
		g.carried = nil
		return false
	}
	if !g.styled {
		styleGizmo(e.ui)
		g.styled = true
	}
	if !imguizmo.IsUsing() {
		g.pivot, g.carried = world, nil
		g.matrix = mgl32.Translate3D(pose.Vec(world.Position).Elem()).Mul4(pose.Quat(world.Rotation).Mat4())
	}
	t := tools[slices.IndexFunc(tools, func(t tool) bool { return t.operation == v.tool })]
	camera := e.painter.View()
	view, projection := camera.Matrices()
	orthographic := camera.Camera().Lens.Projection == builtin.Orthographic
	handles, mode := t.operation, imguizmo.WORLD
	if !v.game && e.orbit().Flat {
		handles = t.flat
	}
	if e.Settings.Local {
		mode = imguizmo.LOCAL
	}
	var snap *float32
	if e.Settings.Snap != imgui.CurrentIO().KeyCtrl() {
		snap = &[]float32{t.snap, t.snap, t.snap}[0]
	}
	imguizmo.SetDrawlist()
	imguizmo.SetOrthographic(orthographic)
	imguizmo.SetRect(v.low.X, v.low.Y, v.size.X, v.size.Y)
	imguizmo.SetGizmoSizeClipSpace(e.ui.Px(140) / v.size.X)
	if imguizmo.ManipulateV(&view[0], &projection[0], handles, mode, &g.matrix[0], nil, snap, nil, nil) {
		if g.carried == nil {
			g.carried = e.carry()
		}
		e.bench.Set(t.name, e.gesture(), g.values(t.operation)...)
	}
	return imguizmo.IsUsing() || imguizmo.IsOver()
}

// carry lists the selected entities that a drag moves: those that do not move with a selected ancestor.
func (e *Editor) carry() (list []carried) {
	selected := map[store.Entity]bool{}
	for _, entity := range e.selectedEntities() {
		selected[entity] = true
	}
	parentOf := func(child store.Entity) store.Entity {
		parent, _ := component[store.Entity](e, child, builtin.ParentType.Name)
		return parent
	}
	for _, id := range e.Selection {
		entity := e.entity(id)
		above := parentOf(entity)
		for above != 0 && !selected[above] {
			above = parentOf(above)
		}
		local, placed := component[builtin.Transform](e, entity, builtin.TransformType.Name)
		if !placed || above != 0 {
			continue
		}
		c := carried{id: id, local: local}
		c.world, _ = component[builtin.Transform](e, entity, builtin.WorldTransformType.Name)
		c.parent, placed = component[builtin.Transform](e, parentOf(entity), builtin.WorldTransformType.Name)
		if !placed {
			c.parent = builtin.Identity
		}
		list = append(list, c)
	}
	return list
}

// values returns what the drag has made of each entity's transform. Each turns and grows about its own origin.
func (g *gizmo) values(operation imguizmo.OPERATION) (values []workbench.Value) {
	for _, c := range g.carried {
		v := workbench.Value{ID: c.id, Path: builtin.TransformType.Name}
		switch operation {
		case imguizmo.TRANSLATE:
			by := g.matrix.Col(3).Vec3().Sub(pose.Vec(g.pivot.Position))
			c.world.Position = pose.Point(pose.Vec(c.world.Position).Add(by))
			position := pose.Tidy(pose.Relative(c.parent, c.world).Position, c.local.Position)
			v.Path, v.JSON = v.Path+".position", pose.JSON(builtin.Vec3Type, position)
		case imguizmo.ROTATE:
			by := mgl32.Mat4ToQuat(g.matrix).Mul(pose.Quat(g.pivot.Rotation).Conjugate())
			c.world.Rotation = pose.Rotation(by.Mul(pose.Quat(c.world.Rotation)))
			v.Path, v.JSON = v.Path+".rotation", pose.JSON(builtin.QuatType, pose.Relative(c.parent, c.world).Rotation)
		default:
			scale := pose.Vec(c.local.Scale)
			for axis := range scale {
				scale[axis] *= g.matrix.Col(axis).Vec3().Len()
			}
			v.Path, v.JSON = v.Path+".scale", pose.JSON(builtin.Vec3Type, pose.Tidy(pose.Point(scale), c.local.Scale))
		}
		values = append(values, v)
	}
	return values
}

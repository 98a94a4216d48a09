//go:build cgo

package gpu

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// target is an offscreen picture. With multisampling, drawing goes to one framebuffer and is resolved into another.
type target struct {
	width, height, samples int32

	texture        uint32 // keeps its name through every resize
	scene, picture uint32 // framebuffers
	color, depth   uint32 // renderbuffers
}

func newTarget() *target {
	t := &target{texture: newTexture(gl.LINEAR)}
	gl.GenFramebuffers(1, &t.scene)
	gl.GenFramebuffers(1, &t.picture)
	gl.GenRenderbuffers(1, &t.color)
	gl.GenRenderbuffers(1, &t.depth)
	return t
}

func (t *target) free() {
	gl.DeleteFramebuffers(1, &t.scene)
	gl.DeleteFramebuffers(1, &t.picture)
	gl.DeleteRenderbuffers(1, &t.color)
	gl.DeleteRenderbuffers(1, &t.depth)
	gl.DeleteTextures(1, &t.texture)
}

// bind directs drawing to the target, at this size.
func (t *target) bind(width, height, samples int32) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.scene)
	gl.Viewport(0, 0, width, height)
	if width == t.width && height == t.height && samples == t.samples {
		return nil
	}
	gl.BindTexture(gl.TEXTURE_2D, t.texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.picture)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.texture, 0)

	gl.BindFramebuffer(gl.FRAMEBUFFER, t.scene)
	attach := func(buffer, format, attachment uint32) {
		gl.BindRenderbuffer(gl.RENDERBUFFER, buffer)
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height)
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer)
	}
	attach(t.depth, gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL_ATTACHMENT)
	if samples > 0 {
		attach(t.color, gl.RGBA8, gl.COLOR_ATTACHMENT0)
	} else {
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.texture, 0)
	}
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		t.width, t.height = 0, 0
		return fmt.Errorf("the graphics driver has no room for a picture of %d by %d pixels. Make it smaller",
			width, height)
	}
	t.width, t.height, t.samples = width, height, samples
	return nil
}

// resolve brings the drawing into the texture, and directs further drawing there, where there is no depth.
func (t *target) resolve() {
	if t.samples > 0 {
		t.blit(t.scene, t.picture)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.picture)
}

func (t *target) blit(from, to uint32) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
	gl.BlitFramebuffer(0, 0, t.width, t.height, 0, 0, t.width, t.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
}

// Texture returns the name of the texture that holds the picture, bottom row first.
func (d *Device) Texture() uint32 { return d.target.texture }

// Present copies the picture to the window.
func (d *Device) Present() {
	if d.target.width > 0 {
		d.target.blit(d.target.picture, 0)
	}
}

// Image reads the picture back.
func (d *Device) Image() *image.RGBA {
	t := d.target
	picture := image.NewRGBA(image.Rect(0, 0, int(t.width), int(t.height)))
	if len(picture.Pix) == 0 {
		return picture
	}
	upward := make([]byte, len(picture.Pix))
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.picture)
	gl.ReadPixels(0, 0, t.width, t.height, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(upward))
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	for at := 0; at < len(upward); at += picture.Stride {
		copy(picture.Pix[at:][:picture.Stride], upward[len(upward)-at-picture.Stride:])
	}
	return picture
}

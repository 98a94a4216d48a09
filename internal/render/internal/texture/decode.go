package texture

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"io/fs"
	"os"
)

// MaxSide is the greatest width and height of a texture. Every OpenGL 4.1 driver takes twice as much.
const MaxSide = 8192

var errNoRoom = fmt.Errorf("the textures in view take more than %d MB. Use fewer or smaller ones", maxBytes>>20)

// decode reads an image with premultiplied alpha, unless that would take more than room bytes.
func decode(path string, room int) (*image.RGBA, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file. Give its path from the project's folder")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file. Name a PNG or JPEG image")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	size, _, err := image.DecodeConfig(file)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case size.Width > MaxSide || size.Height > MaxSide || size.Width < 1 || size.Height < 1:
		return nil, fmt.Errorf("it is %d by %d pixels. Make each side from 1 to %d", size.Width, size.Height, MaxSide)
	case 4*size.Width*size.Height > room:
		return nil, errNoRoom
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	source, _, err := image.Decode(file)
	if err != nil {
		return nil, unreadable(err)
	}
	pixels := image.NewRGBA(image.Rectangle{Max: source.Bounds().Size()})
	draw.Draw(pixels, pixels.Rect, source, source.Bounds().Min, draw.Src)
	return pixels, nil
}

func unreadable(err error) error {
	return fmt.Errorf("it is not a whole PNG or JPEG image (%w). Save it again as one", err)
}

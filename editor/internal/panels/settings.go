//go:build cgo

package panels

import (
	"bytes"
	"encoding/json"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/pose"
	"github.com/molt-engine/molt/internal/files"
)

const settingsFile = "settings.json"

// Settings is what the editor remembers of a project between runs.
type Settings struct {
	Width  int             `json:"width"`
	Height int             `json:"height"`
	Camera pose.Orbit      `json:"camera"` // all zeros until the scene has been framed
	NoGrid bool            `json:"no_grid"`
	Snap   bool            `json:"snap"`
	Local  bool            `json:"local"`
	Closed map[string]bool `json:"closed"` // panels, by title
	Layout string          `json:"layout"` // ImGui's own text

	saved []byte
}

// ReadSettings returns those in a folder, or the defaults if it has none that can be read.
func ReadSettings(dir files.Folder) Settings {
	var s Settings
	if data, err := dir.Read(settingsFile); err != nil || json.Unmarshal(data, &s) != nil {
		s = Settings{}
	}
	if s.Closed == nil {
		s.Closed = map[string]bool{}
	}
	return s
}

// SaveSettings writes the settings and the layout, if they have changed.
func (e *Editor) SaveSettings() error {
	s := &e.Settings
	s.Layout = imgui.SaveIniSettingsToMemory()
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil || bytes.Equal(data, s.saved) || !e.State.Ready {
		return err
	}
	s.saved = data
	return e.bench.Own().Write(settingsFile, data, 0o666)
}

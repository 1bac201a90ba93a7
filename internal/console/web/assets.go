package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
)

//go:embed assets
var assets embed.FS

// MountAssets serves the stylesheet and the icon, to anyone.
func MountAssets(mux *http.ServeMux) {
	mux.HandleFunc("GET "+Root+"/assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		Protect(w.Header())
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		//nolint:gosec // no path leads out of an embedded folder
		http.ServeFileFS(w, r, assets, "assets/"+r.PathValue("name"))
	})
}

// assetPath changes with the asset's content, so that browsers may keep it for good.
func assetPath(name string) (string, error) {
	content, err := assets.ReadFile("assets/" + name)
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%s/assets/%s?v=%x", Root, name, sum[:4]), err
}

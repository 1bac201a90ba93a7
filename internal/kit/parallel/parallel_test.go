package parallel

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAPanicFailsTheGroup(t *testing.T) {
	group, ctx := WithContext(t.Context())
	group.Go(func() error { <-ctx.Done(); return nil })
	group.Go(func() error { panic("out of range") })
	err := group.Wait()
	if err == nil || !strings.Contains(err.Error(), "panic: out of range") || !strings.Contains(err.Error(), t.Name()) {
		t.Errorf("got %v, want the panic and its stack", err)
	}
}

// depguard keeps errgroup out of other packages, but knows nothing of the go statement.
func TestNoOtherPackageStartsAGoroutine(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasSuffix(path, "test") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			if _, ok := node.(*ast.GoStmt); ok {
				t.Errorf("%s: use a parallel.Group, or a panic here ends the server", files.Position(node.Pos()))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestMapKeepsTheOrder(t *testing.T) {
	secondDone := make(chan struct{})
	got, err := Map(t.Context(), 2, []int{1, 2}, func(n int) (int, error) {
		if n == 1 {
			<-secondDone
		} else {
			close(secondDone)
		}
		return n * 10, nil
	})
	if err != nil || !slices.Equal(got, []int{10, 20}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMapStartsNothingAfterAFailure(t *testing.T) {
	failure := errors.New("failure")
	var started []int
	_, err := Map(t.Context(), 1, []int{1, 2, 3}, func(n int) (int, error) {
		started = append(started, n)
		return 0, map[int]error{2: failure}[n]
	})
	if !errors.Is(err, failure) || !slices.Equal(started, []int{1, 2}) {
		t.Errorf("got %v after starting %v", err, started)
	}
}

package extract

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"odoo-mcpd/internal/kit/fault"
)

const (
	pdfMemoryPages = 2048 // of 64 KiB
	pdfIdleTime    = 5 * time.Minute
)

// pdfEngine is PDFium in a WebAssembly sandbox with no files and no network. It takes
// seconds to compile and tens of megabytes to keep, so it lives only while it is in use.
var pdfEngine = struct {
	// semaphore guards the other fields.
	semaphore
	pool     pdfium.Pool
	compiled wazero.CompilationCache
	folder   string
	idle     *time.Timer
}{semaphore: make(semaphore, 1)}

// SetCacheDir names a private folder for the compiled PDF engine, so that later starts need not compile it.
// Call it before any file is read.
func SetCacheDir(folder string) { pdfEngine.folder = folder }

func startPDFEngine() error {
	if pdfEngine.folder != "" {
		if kept, err := wazero.NewCompilationCacheWithDir(pdfEngine.folder); err == nil &&
			startPDFEngineWith(kept) == nil {
			return nil
		}
	}
	return startPDFEngineWith(wazero.NewCompilationCache()) // a folder that is full or read-only costs only time
}

func startPDFEngineWith(compiled wazero.CompilationCache) error {
	pool, err := webassembly.Init(webassembly.Config{
		MaxIdle: 1, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(compiled).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(pdfMemoryPages).WithCloseOnContextDone(true),
	})
	if err != nil {
		return errors.Join(err, compiled.Close(context.Background()))
	}
	pdfEngine.pool, pdfEngine.compiled = pool, compiled
	return nil
}

func stopPDFEngine() {
	pdfEngine.semaphore <- struct{}{}
	defer pdfEngine.release()
	if pdfEngine.pool != nil {
		// nothing is left to do with them either way
		_ = errors.Join(pdfEngine.pool.Close(), pdfEngine.compiled.Close(context.Background()))
		pdfEngine.pool, pdfEngine.compiled = nil, nil
		debug.FreeOSMemory()
	}
}

// openPDF is a document inside the engine.
type openPDF struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	pages    int
}

// page names a page by its number, from 1.
func (p openPDF) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: p.document, Index: number - 1}}
}

// withPDF opens a document in a fresh instance, so that none can see what another left in memory.
func withPDF(ctx context.Context, content []byte, work func(openPDF) error) error {
	if err := pdfEngine.acquire(ctx); err != nil {
		return err
	}
	defer pdfEngine.release()
	if pdfEngine.pool == nil {
		if err := startPDFEngine(); err != nil {
			return err
		}
		pdfEngine.idle = time.AfterFunc(pdfIdleTime, stopPDFEngine)
		debug.FreeOSMemory() // compiling leaves much garbage
	}
	defer pdfEngine.idle.Reset(pdfIdleTime)
	return withTimeout(ctx, func(ctx context.Context) error {
		instance, err := pdfEngine.pool.GetInstanceWithContext(ctx)
		if err != nil {
			return err
		}
		end := sync.OnceFunc(func() { _ = instance.Kill() }) // the instance is gone either way
		defer end()
		defer context.AfterFunc(ctx, end)()
		pdf, err := load(instance, content)
		if err != nil {
			return err
		}
		return work(pdf)
	})
}

func load(engine pdfium.Pdfium, content []byte) (openPDF, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &content})
	if errors.Is(err, pdferrors.ErrPassword) {
		return openPDF{}, fault.New(fault.Invalid, "content.pdf_locked")
	} else if err != nil {
		return openPDF{}, damaged("PDF", err)
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return openPDF{}, damaged("PDF", err)
	}
	return openPDF{engine, opened.Document, count.PageCount}, nil
}

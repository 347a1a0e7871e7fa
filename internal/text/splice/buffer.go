package splice

import "github.com/esvue/esvue/internal/text/sourcemap"

// A Buffer gathers output and, when Mapped is set, its mappings. Its zero value is ready.
type Buffer struct {
	Mapped bool

	Bytes    []byte
	Mappings []sourcemap.Mapping
}

// Reset empties the buffer and keeps its memory.
func (b *Buffer) Reset(mapped bool) {
	b.Mapped, b.Bytes, b.Mappings = mapped, b.Bytes[:0], b.Mappings[:0]
}

// Write adds text that has no source.
func (b *Buffer) Write(texts ...string) {
	if n := len(b.Mappings); n > 0 && b.Mappings[n-1].Original != sourcemap.Unmapped {
		b.mark(sourcemap.Unmapped)
	}
	for _, text := range texts {
		b.Bytes = append(b.Bytes, text...)
	}
}

// WriteAt adds text that stands for what is at a byte offset of the source.
func (b *Buffer) WriteAt(text string, original int32) {
	if b.Mapped && text != "" {
		b.mark(original)
	}
	b.Bytes = append(b.Bytes, text...)
}

// Copy adds source[start:end], mapped token by token.
func (b *Buffer) Copy(source string, start, end int32) {
	if b.Mapped {
		b.Mappings = sourcemap.AppendCopy(b.Mappings, source[start:end], len(b.Bytes), int(start))
	}
	b.Bytes = append(b.Bytes, source[start:end]...)
}

// Join adds a part that has mappings of its own.
func (b *Buffer) Join(text string, mappings []sourcemap.Mapping) {
	b.joinMappings(mappings)
	b.Bytes = append(b.Bytes, text...)
}

// Append adds all of another buffer.
func (b *Buffer) Append(part *Buffer) {
	b.joinMappings(part.Mappings)
	b.Bytes = append(b.Bytes, part.Bytes...)
}

func (b *Buffer) joinMappings(mappings []sourcemap.Mapping) {
	if !b.Mapped {
		return
	}
	if len(mappings) == 0 || mappings[0].Generated > 0 {
		b.Write()
	}
	b.Mappings = sourcemap.Append(b.Mappings, mappings, len(b.Bytes))
}

// mark starts a mapping at the end of the output, in place of one that covers nothing.
func (b *Buffer) mark(original int32) {
	at := int32(len(b.Bytes))
	if n := len(b.Mappings); n > 0 && b.Mappings[n-1].Generated == at {
		b.Mappings = b.Mappings[:n-1]
	}
	b.Mappings = append(b.Mappings, sourcemap.Mapping{Generated: at, Original: original})
}

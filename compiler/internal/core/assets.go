package core

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// TransformAssetURLs turns the URLs in an element's attributes into imports.
func (c *Walker) TransformAssetURLs(n *Node) {
	assets := c.Options.AssetURLs
	if assets == nil || len(n.Props) == 0 {
		return
	}
	holdURLs := defaultURLAttributes(n.Tag)
	if assets.Tags != nil {
		holdURLs = slices.Concat(assets.Tags[n.Tag], assets.Tags["*"])
	}
	for i := 0; len(holdURLs) > 0 && i < len(n.Props); i++ {
		if p := n.Props[i]; !p.IsDirective && p.HasValue && slices.Contains(holdURLs, p.Name) {
			c.transformURL(n, p)
		}
	}
	if n.Tag == "img" || n.Tag == "source" {
		for _, p := range n.Props {
			if !p.IsDirective && p.Name == "srcset" {
				c.transformSrcset(p)
			}
		}
	}
}

var mediaAttributes, linkAttributes = [...]string{"src", "poster"}, [...]string{"href", "xlink:href"}

func defaultURLAttributes(tag string) []string {
	switch tag {
	case "img", "source":
		return mediaAttributes[:1]
	case "video":
		return mediaAttributes[:]
	case "image", "use":
		return linkAttributes[:]
	}
	return nil
}

func (c *Walker) transformURL(n *Node, p *Prop) {
	// Only on a media element is "#a" an import of a package's own; elsewhere it names a fragment.
	isMedia := slices.Contains(mediaAttributes[:], p.Name) && slices.Contains(defaultURLAttributes(n.Tag), p.Name)
	if !c.isAsset(p.Value) || p.Value == "#" || strings.HasPrefix(p.Value, "#") && !isMedia {
		return
	}
	if c.isUnderBase(p.Value) {
		p.Value = joinURL(c.Options.AssetURLs.Base, p.Value)
		return
	}
	value, hasFragment := c.importAsset(p.Value)
	if hasFragment && c.hoistsAssets() {
		value = c.hoistOnce(value)
	}
	c.BindInstead(p, value.At(p.ValueSpan).With(IsAssetURL))
}

func (c *Walker) hoistOnce(address *Expr) *Expr {
	if at, known := c.fragments[address.Content]; known {
		return c.hoisted(at).Constant(CanStringify)
	}
	if c.fragments == nil {
		c.fragments = map[string]int{}
	}
	c.fragments[address.Content] = len(c.AST.Hoists)
	return c.Hoist(address)
}

func (c *Walker) hoistsAssets() bool {
	return c.Options.HoistStatic && !c.Options.SSR && !c.Options.Vapor
}

func (c *Walker) isUnderBase(address string) bool {
	return c.Options.AssetURLs.Base != "" && strings.HasPrefix(address, ".")
}

func (c *Walker) isAsset(address string) bool {
	if address != "" && strings.IndexByte(".~@#", address[0]) >= 0 {
		return true
	}
	scheme, _, hasScheme := strings.Cut(strings.TrimSpace(address), ":")
	hasScheme = hasScheme && !strings.ContainsAny(scheme, "/?#")
	return c.Options.AssetURLs.IncludeAbsolute && !hasScheme && !strings.HasPrefix(address, "//")
}

// importAsset gives the code for an asset's final URL.
func (c *Walker) importAsset(address string) (code *Expr, hasFragment bool) {
	if rest, isModule := strings.CutPrefix(address, "~"); isModule {
		address = strings.TrimPrefix(rest, "/")
	}
	address = strings.TrimSpace(address)
	if address == "" {
		return c.Code(`""`).Constant(CanStringify), false
	}
	cut := indexFrom(address, 1, '#')
	if address[0] == '#' {
		cut = len(address)
	}
	file, fragment := address[:cut], address[cut:]
	query := indexFrom(file, 0, '?')
	file = strings.ReplaceAll(file[:query], `\`, "/") + file[query:]
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	if dir := c.Options.AssetURLs.Dir; dir != "" && file[0] == '.' {
		file = "./" + path.Join(dir, file)
	}
	code = c.Import(file)
	if fragment != "" {
		code.Content = c.Concat(code.Content, " + ", c.Quote(escapeFragment(fragment)))
	}
	return code, fragment != ""
}

func escapeFragment(fragment string) string {
	var escaped []byte
	for _, c := range []byte(fragment) {
		if strings.IndexByte("\t\n\r \"'<>\\^`{|}", c) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// joinURL resolves a relative address in a base, which may have a host.
func joinURL(base, address string) string {
	origin, dir := "", base
	if parsed, err := url.Parse(base); err == nil && parsed.Host != "" {
		origin, dir = (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host}).String(), "/"+parsed.EscapedPath()
	}
	end := min(indexFrom(address, 0, '?'), indexFrom(address, 0, '#'))
	return origin + path.Join(dir, address[:end]) + address[end:]
}

// A candidate is one image of a srcset. Its descriptor, if any, starts with a space.
type candidate struct{ address, descriptor string }

func parseSrcset(srcset string) (candidates []candidate) {
	dataHeader := ""
	for item := range strings.SplitSeq(srcset, ",") {
		var image candidate
		if fields := strings.Fields(item); len(fields) > 1 {
			image = candidate{fields[0], " " + fields[1]}
		} else if len(fields) == 1 {
			image.address = fields[0]
		}
		// The first comma of a data URL is a part of it.
		if dataHeader == "" && strings.HasPrefix(strings.ToLower(image.address), "data:") {
			dataHeader = image.address + ","
			continue
		}
		image.address, dataHeader = dataHeader+image.address, ""
		candidates = append(candidates, image)
	}
	return candidates
}

func (c *Walker) transformSrcset(p *Prop) {
	candidates := parseSrcset(p.Value)
	isAsset := func(image candidate) bool { return image.address != "" && c.isAsset(image.address) }
	if !slices.ContainsFunc(candidates, isAsset) {
		return
	}
	texts, code, imports := make([]string, len(candidates)), c.Expr(CompoundExpression), false
	for i, image := range candidates {
		switch {
		case c.isUnderBase(image.address):
			image.address = joinURL(c.Options.AssetURLs.Base, image.address)
			c.Push(code, c.Str(image.address))
		case isAsset(image):
			asset, _ := c.importAsset(image.address)
			c.Push(code, asset)
			imports = true
		default:
			c.Push(code, c.Str(image.address))
		}
		texts[i] = image.address + image.descriptor
		if i < len(candidates)-1 {
			c.Push(code, c.Raw(c.Concat(" + ", c.Quote(image.descriptor+", "), " + ")))
		} else if image.descriptor != "" {
			c.Push(code, c.Raw(c.Concat(" + ", c.Quote(image.descriptor))))
		}
	}
	if !imports {
		p.Value = strings.Join(texts, ", ")
		return
	}
	if c.hoistsAssets() {
		code = c.Hoist(code)
	}
	c.BindInstead(p, code.Constant(CanStringify).With(IsAssetURL))
}

// ContentOf returns the value of a directive that takes the place of an element's children.
func (c *Walker) ContentOf(n *Node, dir *Prop, ifEmpty, ifChildren *Problem) *Expr {
	if len(n.Children) > 0 {
		c.Fail(ifChildren, dir.Span)
	}
	if dir.Exp == nil {
		c.Fail(ifEmpty, dir.Span)
		return c.Str("")
	}
	return dir.Exp
}

// BindInstead turns an attribute into a v-bind of generated code.
func (c *Walker) BindInstead(p *Prop, value *Expr) {
	p.IsDirective, p.Name, p.Arg, p.Exp = true, "bind", c.Str(p.Name).At(p.Span), value.With(isProcessed)
}

package core

import (
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/internal/js"
)

// parseAttributes reads the rest of a start tag, and reports whether that has an end.
func (p *parser) parseAttributes(n *Node) bool {
	p.pendingProps = p.pendingProps[:0]
	p.SeenNames.Reset()
	for afterBareName := false; ; {
		p.skipSpace()
		switch rest := p.src[p.at:]; {
		case rest == "":
			p.abandon(&errEOFInTag, int(n.Start), int(n.End))
			return false
		case rest[0] == '>':
			p.at++
		case strings.HasPrefix(rest, "/>"):
			p.at += 2
			n.SelfClosing = true
		case strings.HasPrefix(rest, "</") && !afterBareName: // the author forgot the ">", and Vue forgives it here
		case rest[0] == '/':
			p.Fail(&errSolidus, SpanOf(p.at, p.at+1))
			p.at++
			continue
		case len(p.pendingProps) == maxAttributes:
			p.abandon(&ErrLimit, p.at, p.at+1, "an element has more than ", strconv.Itoa(maxAttributes), " attributes")
			return false
		default:
			afterBareName = !p.parseAttribute(n).HasValue
			continue
		}
		n.Props = p.PropLists.Copy(p.pendingProps)
		return true
	}
}

func (p *parser) parseAttribute(n *Node) *Prop {
	start := p.at
	prop := p.Props.New()
	looksLikeDirective := charClass[p.src[start]]&isShorthand != 0 || strings.HasPrefix(p.src[start:], "v-")
	if p.src[start] == '=' {
		p.Fail(&errEqualsBeforeName, SpanOf(start, start+1))
	}
	for p.at++; p.at < len(p.src); p.at++ {
		if class := charClass[p.src[p.at]]; class&endsAttributeName != 0 {
			break
		} else if class&notInName != 0 && !looksLikeDirective {
			p.Fail(&errCharInAttrName, SpanOf(p.at, p.at+1))
		}
	}
	prop.RawName = p.src[start:p.at]
	prop.Name, prop.Span = prop.RawName, SpanOf(start, p.at)
	if _, repeated := p.SeenNames.Add(prop.RawName, 0); repeated && prop.RawName != "v-pre" {
		p.Fail(&errDuplicateAttr, prop.Span, prop.RawName)
	}
	if looksLikeDirective && !p.inVPre {
		p.parseDirectiveName(prop)
	}
	p.parseValue(prop)

	switch {
	case !prop.IsDirective:
		if prop.Name == "class" {
			prop.Value = strings.TrimFunc(p.condenseText(prop.Value), js.IsSpace)
		}
	case prop.Name == "pre":
		p.enterVPre(n)
		return prop
	case prop.HasValue:
		p.parseDirectiveValue(prop)
	}
	p.pendingProps = append(p.pendingProps, prop)
	return prop
}

// enterVPre turns the directives that came before v-pre back into attributes.
func (p *parser) enterVPre(n *Node) {
	p.inVPre = true
	n.Marks |= IsVPre
	for _, prop := range p.pendingProps {
		*prop = Prop{HasValue: prop.HasValue, Span: prop.Span, ValueSpan: prop.ValueSpan, Name: prop.RawName, RawName: prop.RawName, Value: prop.Value}
	}
}

func (p *parser) parseValue(prop *Prop) {
	p.skipSpace()
	if p.at == len(p.src) || p.src[p.at] != '=' {
		return
	}
	p.at++
	p.skipSpace()
	if p.at == len(p.src) {
		return
	}
	start, end := p.at, 0
	if quote := p.src[start]; quote == '"' || quote == '\'' {
		start++
		end = indexFrom(p.src, start, quote)
		p.at = min(end+1, len(p.src))
	} else {
		p.skipUnquotedValue()
		if end = p.at; end == start && !prop.IsDirective {
			p.Fail(&errNoAttrValue, prop.Span)
		}
	}
	prop.HasValue, prop.Value = true, htmlspec.Unescape(p.src[start:end], true)
	prop.ValueSpan, prop.End = SpanOf(start, end), int32(p.at)
}

func (p *parser) skipUnquotedValue() {
	for ; p.at < len(p.src); p.at++ {
		switch c := p.src[p.at]; {
		case c == '>' || isSpace(c):
			return
		case charClass[c]&notInName != 0 || c == '=' || c == '`':
			p.Fail(&errCharInAttrValue, SpanOf(p.at, p.at+1))
		}
	}
}

// parseDirectiveName splits v-name:argument.modifier, or a shorthand for it.
func (p *parser) parseDirectiveName(prop *Prop) {
	raw := prop.RawName
	at, hasArg := 1, true
	switch raw[0] {
	case ':':
		prop.Name = "bind"
	case '.':
		prop.Name, prop.Modifiers = "bind", p.Names.Append(nil, "prop")
	case '@':
		prop.Name = "on"
	case '#':
		prop.Name = "slot"
	default:
		for at = 2; at < len(raw) && raw[at] != ':' && raw[at] != '.'; {
			at++
		}
		if at == 2 {
			p.Fail(&errNoDirectiveName, prop.Span)
			return
		}
		prop.Name = raw[2:at]
		if hasArg = at < len(raw) && raw[at] == ':'; hasArg {
			at++
		}
	}
	prop.IsDirective = true
	if hasArg {
		at = p.parseArgument(prop, at)
	}
	if at < len(raw) && prop.Name != "slot" {
		for modifier := range strings.SplitSeq(raw[at+1:], ".") {
			prop.Modifiers = p.Names.Append(prop.Modifiers, modifier)
		}
	}
}

// parseArgument reads the argument that starts at an offset of the raw name, and returns where it ends.
func (p *parser) parseArgument(prop *Prop, start int) (end int) {
	raw := prop.RawName
	for end = start; end < len(raw) && raw[end] != '.'; end++ {
		if raw[end] == '[' {
			if end = indexFrom(raw, end, ']'); end == len(raw) {
				p.Fail(&errOpenDynamicArg, prop.Span)
				prop.Arg = p.Str(raw[start:]).At(prop.Span)
				return end
			}
		}
	}
	if end == start {
		return end
	}
	// A slot has no modifiers: dots belong to its name.
	rest := ""
	if prop.Name == "slot" {
		rest = raw[end:]
	}
	at := int(prop.Start)
	if raw[start] == '[' {
		prop.Arg = p.expression(raw[start+1:end-1]+rest, SpanOf(at+start+1, at+end-1), AsExpression)
	} else {
		prop.Arg = p.Str(raw[start : end+len(rest)]).At(SpanOf(at+start, at+end+len(rest)))
	}
	return end
}

func (p *parser) parseDirectiveValue(prop *Prop) {
	if prop.Name == "for" {
		prop.Exp = p.Code(prop.Value).At(prop.ValueSpan)
		prop.Loop = p.parseLoop(prop.Exp)
		return
	}
	prop.Exp = p.expression(prop.Value, prop.ValueSpan, SyntaxOf(prop, prop.Value))
}

// SyntaxOf tells what the value of a directive is to JavaScript.
func SyntaxOf(dir *Prop, value string) Syntax {
	switch {
	case dir.Name == "slot":
		return AsParams
	case dir.Name == "on" && strings.IndexByte(value, ';') >= 0:
		return AsStatements
	}
	return AsExpression
}

func (p *parser) parseLoop(exp *Expr) *Loop {
	loop := p.SplitLoop(exp)
	if loop != nil && p.opts.Prefixes() {
		for part, form := range loop.parts {
			p.ParseExpression(part, form, &p.Reporter)
		}
	}
	return loop
}

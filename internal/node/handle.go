package node

// A Handle refers to a value that stays in the child (see js/handles.mjs). Zero stands for none.
// Handles that a Setup call returned stay good when the child restarts.
type Handle int

// Invoke calls the function that a handle refers to, and returns what it gives, awaited.
func Invoke[R any](p *Process, function Handle, args ...any) (R, error) {
	var result R
	err := p.Call(Request{
		Scripts: hostScripts(), Module: "handles", Export: "invoke",
		Args: map[string]any{"handle": function, "args": append([]any{}, args...)},
	}, &result)
	return result, err
}

func hostScripts() Scripts { return Scripts{Package: "node", Files: hostFiles} }

package nodes

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// patience is how long a server may take to start, or to notice another one.
const patience = 2 * time.Minute

// process is a running server, whose output goes to a file.
type process struct {
	command *exec.Cmd
	log     string
	ended   chan struct{}
}

// launch returns once the server has printed the text ready.
func launch(command *exec.Cmd, log, ready string) (*process, error) {
	file, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // The server has a descriptor of its own.
	command.Stdout, command.Stderr, command.SysProcAttr = file, file, dieWithParent()
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &process{command, log, make(chan struct{})}
	go func() {
		_ = command.Wait() // A server always ends by a signal.
		close(p.ended)
	}()
	err = Await("the server to start", func() (bool, error) {
		select {
		case <-p.ended:
			printed := p.printed()
			return false, fmt.Errorf("the server ended. %s ends with:\n%s", log, printed[max(0, len(printed)-2000):])
		default:
			return strings.Contains(p.printed(), ready), nil
		}
	})
	if err != nil {
		p.end(os.Kill)
		return nil, err
	}
	return p, nil
}

func (p *process) printed() string {
	text, _ := os.ReadFile(p.log) // A log that cannot be read says nothing.
	return string(text)
}

// end sends a signal, and waits for the process to end. It does nothing to a nil process.
func (p *process) end(signal os.Signal) {
	if p != nil {
		_ = p.command.Process.Signal(signal) // It may have ended already.
		<-p.ended
	}
}

// output runs a tool to its end, and gives all that it printed.
func output(command *exec.Cmd) (string, error) {
	command.SysProcAttr = dieWithParent()
	printed, err := command.CombinedOutput()
	return string(printed), err
}

// Await asks again and again until something holds.
func Await(what string, holds func() (bool, error)) error {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(min(time.Second, time.Since(start)/4)) {
		if done, err := holds(); done || err != nil {
			return err
		}
	}
	return fmt.Errorf("waited %s for %s", patience, what)
}

package main

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/types"
)

// oneAtATime answers a request only when its tasks have ended and their results have been corrected, so that no
// other request sees them uncorrected.
func (v *vcenter) oneAtATime(next http.Handler) http.HandlerFunc {
	var turn sync.Mutex
	started := &taskLog{}
	v.simulator.Map.AddHandler(started)

	return func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		// A wait that names a version is a long poll, for what a later request does.
		if bytes.Contains(body, []byte("<WaitForUpdates")) && bytes.Contains(body, []byte("<version>")) {
			next.ServeHTTP(w, r)
			return
		}

		turn.Lock()
		defer turn.Unlock()
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		for task := started.take(); task != nil; task = started.take() {
			task.Wait()
			v.correct(task)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}
}

type taskLog struct {
	mutex sync.Mutex
	tasks []*simulator.Task
}

func (l *taskLog) take() *simulator.Task {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.tasks) == 0 {
		return nil
	}
	task := l.tasks[0]
	l.tasks = l.tasks[1:]
	return task
}

func (l *taskLog) PutObject(_ *simulator.Context, object mo.Reference) {
	if task, isTask := object.(*simulator.Task); isTask {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.tasks = append(l.tasks, task)
	}
}

func (*taskLog) Reference() types.ManagedObjectReference {
	return types.ManagedObjectReference{Type: "TaskLog", Value: "rig"}
}

func (*taskLog) UpdateObject(*simulator.Context, mo.Reference, []types.PropertyChange) {}

func (*taskLog) RemoveObject(*simulator.Context, types.ManagedObjectReference) {}

// Serves govmomi's vCenter simulator on the loopback address given as the only argument, with the rig's controls
// under /rig/. Started under the name govc, it runs govmomi's own disk commands instead.
package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"github.com/vmware/govmomi"
	"github.com/vmware/govmomi/cli"
	_ "github.com/vmware/govmomi/cli/vm/disk"
	_ "github.com/vmware/govmomi/pbm/simulator"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vapi/rest"
	_ "github.com/vmware/govmomi/vapi/simulator"
	_ "github.com/vmware/govmomi/vsan/simulator"
)

var background = context.Background()

type vcenter struct {
	simulator *simulator.Context
	soap      *govmomi.Client
	rest      *rest.Client
	// By datastore path. The simulator derives a disk's UUID from its path, so a new disk could pass for a lost one.
	diskUUIDs map[string]string
	// The managed object ids of the machines that have been given a UUID of their own.
	identified map[string]bool
	// What the user is supposed to have had before the deploy, by kind and name.
	provided map[string]bool
}

func main() {
	if filepath.Base(os.Args[0]) == "govc" {
		os.Exit(cli.Run(os.Args[1:]))
	}

	model := simulator.VPX()
	model.Datacenter = 0
	about := &model.ServiceContent.About
	about.Version, about.ApiVersion = "8.0.2", "8.0.2.0"
	check(model.Create())
	model.Service.RegisterEndpoints = true
	// The simulator's REST side calls its SOAP side on this port, and so does not queue behind itself.
	inner := model.Service.NewServer()

	v := &vcenter{
		simulator:  model.Service.Context,
		soap:       must(govmomi.NewClient(background, inner.URL, false)),
		diskUUIDs:  map[string]string{},
		identified: map[string]bool{},
		provided:   map[string]bool{},
	}
	v.rest = rest.NewClient(v.soap.Client)
	check(v.rest.Login(background, inner.URL.User))
	v.simulator.Map.Handler = v.intercept

	mux := model.Service.ServeMux
	mux.Handle("/rig/provide", control(v.provide))
	mux.Handle("/rig/republish", control(v.republish))
	mux.Handle("/rig/list", control(v.list))
	mux.Handle("/rig/report-address", control(v.reportAddress))
	mux.Handle("/rig/create-machine", control(v.createMachine))
	mux.Handle("/rig/delete-machine", control(v.deleteMachine))
	log.Fatal(http.ListenAndServe(os.Args[1], v.oneAtATime(mux)))
}

func control[Request, Reply any](handle func(Request) Reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if failure, failed := recover().(error); failed {
				http.Error(w, failure.Error(), http.StatusBadRequest)
			}
		}()
		var request Request
		check(json.NewDecoder(r.Body).Decode(&request))
		check(json.NewEncoder(w).Encode(handle(request)))
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[Value any](value Value, err error) Value {
	check(err)
	return value
}

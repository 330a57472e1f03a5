package main

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/google/uuid"
	"github.com/vmware/govmomi/find"
	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/simulator/esx"
	"github.com/vmware/govmomi/vapi/library"
	vapi "github.com/vmware/govmomi/vapi/vcenter"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/types"
)

// inventory names what one host of an environment file expects to find.
type inventory struct {
	Datacenter, Cluster, EsxiHost, Network string
	Datastores                             []string
	// Empty when not wanted.
	Folder, ResourcePool, Image, Library string
}

const (
	templateGiB   = 8
	libraryFolder = "library-items"
)

// exactly turns a name into a pattern for the finder that matches only that name.
var exactly = strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`, "?", `\?`).Replace

// provide makes whatever part of the inventory it has not made before.
func (v *vcenter) provide(wanted inventory) bool {
	v.once("datacenter", wanted.Datacenter, func() {
		must(object.NewRootFolder(v.soap.Client).CreateDatacenter(background, wanted.Datacenter))
	})
	finder, folders := v.datacenter()
	v.once("cluster", wanted.Cluster, func() {
		must(folders.HostFolder.CreateCluster(background, wanted.Cluster, types.ClusterConfigSpecEx{}))
	})
	cluster := must(finder.ClusterComputeResource(background, exactly(wanted.Cluster)))
	pool := must(finder.ResourcePool(background, exactly(path.Join(cluster.InventoryPath, "Resources"))))
	v.once("host", wanted.EsxiHost, func() {
		wait(cluster.AddHost(background, types.HostConnectSpec{HostName: wanted.EsxiHost}, true, nil, nil))
	})
	v.mountDatastores(wanted.Datastores)
	if _, err := finder.Network(background, exactly(wanted.Network)); err != nil {
		system := must(must(cluster.Hosts(background))[0].ConfigManager().NetworkSystem(background))
		check(system.AddPortGroup(background, types.HostPortGroupSpec{Name: wanted.Network, VswitchName: "vSwitch0"}))
	}
	for name := range strings.FieldsFuncSeq(wanted.ResourcePool, func(r rune) bool { return r == '/' }) {
		inside := path.Join(pool.InventoryPath, name)
		v.once("pool", inside, func() { must(pool.Create(background, name, types.DefaultResourceConfigSpec())) })
		pool = must(finder.ResourcePool(background, exactly(inside)))
	}
	v.folder(path.Clean(wanted.Folder))
	if wanted.Library != "" {
		v.publish(wanted)
	} else if wanted.Image != "" {
		v.once("image", wanted.Image, func() { v.createTemplate(wanted) })
	}
	return true
}

// mountDatastores shares every datastore named so far among all ESXi hosts.
func (v *vcenter) mountDatastores(names []string) {
	for _, datastore := range v.simulator.Map.All("Datastore") {
		names = append(names, datastore.Entity().Name)
	}
	for _, host := range v.simulator.Map.All("HostSystem") {
		for _, name := range names {
			v.once("mount", host.Reference().Value+" "+name, func() {
				system := must(object.NewHostSystem(v.soap.Client, host.Reference()).ConfigManager().DatastoreSystem(background))
				must(system.CreateLocalDatastore(background, name, must(os.MkdirTemp("", "datastore"))))
			})
		}
	}
}

// republish gives a template's name to a new one, as a nightly image build does.
func (v *vcenter) republish(wanted inventory) bool {
	finder, _ := v.datacenter()
	wait(must(finder.VirtualMachine(background, exactly(wanted.Image))).Rename(background, "older-"+uuid.NewString()))
	v.createTemplate(wanted)
	return true
}

func (v *vcenter) createTemplate(wanted inventory) {
	image := wanted.Image
	template := v.createBareMachine(wanted, v.folder(path.Dir(image)), path.Base(image), templateGiB)
	check(template.MarkAsTemplate(background))
	if uuid.Validate(image) == nil {
		v.identified[template.Reference().Value] = true
		setUUID(v.simulator.Map.Get(template.Reference()).(*simulator.VirtualMachine), image)
	}
}

func (v *vcenter) publish(wanted inventory) {
	libraryName, image := wanted.Library, wanted.Image
	finder, folders := v.datacenter()
	libraries := library.NewManager(v.rest)
	datastore := must(finder.Datastore(background, exactly(wanted.Datastores[0]))).Reference().Value
	v.once("library", libraryName, func() {
		storage := []library.StorageBacking{{DatastoreID: datastore, Type: "DATASTORE"}}
		must(libraries.CreateLibrary(background, library.Library{Name: libraryName, Type: "LOCAL", Storage: storage}))
	})
	v.once("item", libraryName+image, func() {
		source := v.createBareMachine(wanted, folders.VmFolder, "source-"+uuid.NewString(), templateGiB)
		pool := must(source.ResourcePool(background)).Reference().Value
		check(source.MarkAsTemplate(background))
		must(vapi.NewManager(v.rest).CreateTemplate(background, vapi.Template{
			Name:      image,
			Library:   must(libraries.GetLibraryByName(background, libraryName)).ID,
			SourceVM:  source.Reference().Value,
			Placement: &vapi.Placement{Folder: v.folder(libraryFolder).Reference().Value, ResourcePool: pool},
		}))
	})
}

// createBareMachine makes a stopped machine with one network card and a thin disk of each given size.
func (v *vcenter) createBareMachine(wanted inventory, folder *object.Folder, name string, disksGiB ...int64) *object.VirtualMachine {
	finder, _ := v.datacenter()
	datastore := must(finder.Datastore(background, exactly(wanted.Datastores[0])))
	network := must(must(finder.Network(background, exactly(wanted.Network))).EthernetCardBackingInfo(background))

	devices := object.VirtualDeviceList{}
	controller := must(devices.CreateSCSIController("pvscsi"))
	devices = append(devices, controller, must(devices.CreateEthernetCard("vmxnet3", network)))
	for _, size := range disksGiB {
		disk := devices.CreateDisk(controller.(types.BaseVirtualController), datastore.Reference(), "")
		disk.CapacityInKB = size << 20
		devices = append(devices, disk)
	}
	spec := types.VirtualMachineConfigSpec{
		Name:         name,
		GuestId:      string(types.VirtualMachineGuestOsIdentifierRhel8_64Guest),
		Firmware:     string(types.GuestOsDescriptorFirmwareTypeEfi),
		Version:      esx.HardwareVersion,
		Flags:        &types.VirtualMachineFlagInfo{DiskUuidEnabled: types.NewBool(true)},
		Files:        &types.VirtualMachineFileInfo{VmPathName: datastore.Path("")},
		DeviceChange: must(devices.ConfigSpec(types.VirtualDeviceConfigSpecOperationAdd)),
	}
	pool := must(must(finder.ClusterComputeResource(background, exactly(wanted.Cluster))).ResourcePool(background))
	created := wait(folder.CreateVM(background, spec, pool, nil)).Result.(mo.Reference)
	return object.NewVirtualMachine(v.soap.Client, created.Reference())
}

// folder finds or makes a folder of machines, given its path within the datacenter.
func (v *vcenter) folder(relative string) *object.Folder {
	finder, folders := v.datacenter()
	if relative == "." {
		return folders.VmFolder
	}
	absolute := path.Join(folders.VmFolder.InventoryPath, relative)
	if _, err := finder.Folder(background, exactly(absolute)); err != nil {
		made := must(v.folder(path.Dir(relative)).CreateFolder(background, path.Base(relative)))
		v.provided["folder "+made.Reference().Value] = true
	}
	return must(finder.Folder(background, exactly(absolute)))
}

func (v *vcenter) datacenter() (*find.Finder, *object.DatacenterFolders) {
	finder := find.NewFinder(v.soap.Client)
	datacenter := must(finder.DefaultDatacenter(background))
	return finder.SetDatacenter(datacenter), must(datacenter.Folders(background))
}

func (v *vcenter) once(kind, name string, create func()) {
	if key := fmt.Sprint(kind, " ", name); !v.provided[key] {
		create()
		v.provided[key] = true
	}
}

func wait(task *object.Task, err error) *types.TaskInfo {
	return must(must(task, err).WaitForResult(background))
}

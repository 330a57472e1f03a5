# Muster fills in the empty texts: the image, and the namespace wherever it is named.
apiVersion: v1
kind: Namespace
metadata: { name: "" }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: sealedsecrets.bitnami.com }
spec:
  group: bitnami.com
  scope: Namespaced
  names: { kind: SealedSecret, listKind: SealedSecretList, plural: sealedsecrets, singular: sealedsecret }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            # Open, so that the fields of whichever controller version is chosen survive.
            spec: { type: object, x-kubernetes-preserve-unknown-fields: true }
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: sealed-secrets-controller, namespace: "" }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: sealed-secrets-controller }
rules:
  - { apiGroups: [bitnami.com], resources: [sealedsecrets], verbs: [get, list, watch] }
  - { apiGroups: [bitnami.com], resources: [sealedsecrets/status], verbs: [update] }
  - { apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, delete] }
  - { apiGroups: [""], resources: [events], verbs: [create, patch] }
  - { apiGroups: [""], resources: [namespaces], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: sealed-secrets-controller }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: sealed-secrets-controller }
subjects: [{ kind: ServiceAccount, name: sealed-secrets-controller, namespace: "" }]
---
# kubeseal fetches the public certificate through the API server's proxy.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: kubeseal, namespace: "" }
rules:
  - { apiGroups: [""], resources: [services], resourceNames: [sealed-secrets-controller], verbs: [get] }
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: [sealed-secrets-controller, "http:sealed-secrets-controller:", "http:sealed-secrets-controller:http"]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: kubeseal, namespace: "" }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubeseal }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated" }]
---
apiVersion: v1
kind: Service
metadata: { name: sealed-secrets-controller, namespace: "" }
spec:
  selector: { name: sealed-secrets-controller }
  ports: [{ name: http, port: 8080, targetPort: http }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: sealed-secrets-controller, namespace: "" }
spec:
  replicas: 1
  selector: { matchLabels: { name: sealed-secrets-controller } }
  template:
    metadata: { labels: { name: sealed-secrets-controller } }
    spec:
      serviceAccountName: sealed-secrets-controller
      # No user or group id: OpenShift assigns them, and refuses a pod that picks its own.
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      volumes: [{ name: tmp, emptyDir: {} }]
      containers:
        - name: controller
          image: ""
          command: [controller]
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /healthz, port: http } }
          livenessProbe: { httpGet: { path: /healthz, port: http } }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

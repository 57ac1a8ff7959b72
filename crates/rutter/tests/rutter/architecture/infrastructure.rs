//! Dockerfiles, Compose, Kubernetes and Kustomize.

use expect_test::expect;

use super::routes::project;

const DEPLOYMENT: &str = r#"
== api/Dockerfile
FROM --platform=linux/amd64 golang:1.22 AS build
COPY go.mod ./
from build
COPY --from=build /out /out
== api/go.mod
module api
== compose.yaml
x-base: &base
  depends_on: {db: {condition: service_started}}
services:
  api:
    <<: *base
    build: {context: ./api}
    environment: {PASSWORD: hunter2hunter2}
  db:
    image: postgres:16
== k8s/base/app.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api, tier: back}}
    spec:
      containers:
        - image: shop/api:1
          envFrom: [{secretRef: {name: keys}}]
---
apiVersion: v1
kind: Service
metadata: {name: api}
spec: {selector: {app: api}}
---
apiVersion: v1
kind: Secret
metadata: {name: keys}
stringData: {password: hunter2hunter2}
== k8s/base/kustomization.yaml
resources: [app.yaml]
== k8s/prod/kustomization.yaml
resources:
  - ../base
== chart/templates/job.yaml
apiVersion: batch/v1
kind: Job
{{- if .Values.named }}
metadata: {name: x}
"#;

#[test]
fn resources_refer_to_each_other_and_keep_no_values() {
    let (clean, windows) = (project(DEPLOYMENT), project(DEPLOYMENT));
    for path in ["api/Dockerfile", "compose.yaml", "k8s/base/app.yaml"] {
        let text = std::fs::read_to_string(clean.root().join(path)).unwrap();
        windows.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let text = clean.run(&["architecture", "infrastructure"]);
    expect![[r#"
        root: /project
        8 deployed resources. Not YAML to their end, and so read in part: chart/templates/job.yaml.
        api/Dockerfile
          1 Dockerfile api/Dockerfile; image golang:1.22; copies file api/go.mod
        compose.yaml
          4 ComposeService api; builds Dockerfile api/Dockerfile; depends on ComposeService db
          8 ComposeService db; image postgres:16
        k8s/base/app.yaml
          1 Deployment api; image shop/api:1; reads Secret keys
          12 Service api; selects Deployment api
          17 Secret keys
        k8s/base/kustomization.yaml
          1 Kustomization k8s/base; includes Deployment api, Service api, Secret keys
        k8s/prod/kustomization.yaml
          1 Kustomization k8s/prod; includes Kustomization k8s/base
    "#]]
    .assert_eq(&text);
    assert_eq!(windows.run(&["architecture", "infrastructure"]), text);
    assert!(!clean.run(&["architecture", "infrastructure", "--json"]).contains("hunter2"));
}

#[test]
fn a_dockerfiles_instruction_may_run_over_several_lines() {
    let unix =
        "FROM --platform=linux/amd64 \\\n  # Pinned.\n  nginx:1.25\nRUN python -c \\\n  from os\nCOPY \\\n a.txt /a\n";
    for text in [unix.to_owned(), format!("# escape=`\n{}", unix.replace('\\', "`"))] {
        let project = crate::support::Project::new(&[("Dockerfile", &text), ("a.txt", "")]);
        let shown = project.run(&["architecture", "infrastructure"]);
        assert!(shown.ends_with("image nginx:1.25; copies file a.txt\n") && !shown.contains("No source"), "{shown}");
    }
}

//! The OpenAPI document, from the declarations of the tools that are on.

use rutter_workspace::{Declaration, Object, Workspace};
use serde_json::{Value, json};

use super::CLIENT_HEADER;

pub(super) fn document(workspace: &Workspace) -> Value {
    let health = json!({"get": {
        "operationId": "health",
        "summary": "Whether the server is up",
        "security": [],
        "responses": {"200": {"description": "It is.", "content": {"application/json": {"schema": {
            "type": "object",
            "properties": {"status": {"const": "ok"}, "version": {"type": "string"}},
        }}}}},
    }});
    let tools = workspace.tools().map(|tool| (format!("/api/tools/{}", tool.spec.name), operation(workspace, tool)));
    let paths: Object = [("/health".to_owned(), health)].into_iter().chain(tools).collect();
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Rutter", "version": env!("CARGO_PKG_VERSION"), "description": rutter_tools::instructions(workspace)},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "parameters": {"client": {
                "name": CLIENT_HEADER,
                "in": "header",
                "description": "Calls that give the same name share one working memory.",
                "schema": {"type": "string"},
            }},
            "responses": {"error": {
                "description": "The cause, and the next step.",
                "content": {"application/json": {"schema": {
                    "type": "object",
                    "properties": {"error": {"type": "string"}},
                    "required": ["error"],
                }}},
            }},
        },
    })
}

fn operation(workspace: &Workspace, tool: &Declaration) -> Value {
    json!({"post": {
        "operationId": tool.spec.name,
        "summary": tool.spec.title,
        "description": tool.spec.description,
        "tags": [tool.spec.toolset.name()],
        "parameters": [{"$ref": "#/components/parameters/client"}],
        "requestBody": {"content": {"application/json": {"schema": *rutter_tools::input_schema(workspace, tool)}}},
        "responses": {
            "200": {"description": "The result.", "content": {
                "application/json": {"schema": **tool.output_schema()},
                "text/plain": {"schema": {"type": "string"}},
            }},
            "default": {"$ref": "#/components/responses/error"},
        },
    }})
}

//! What the server answers to each request.

use std::sync::{Arc, Once};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, Implementation, InitializeRequestParams, InitializeResult, ListPromptsResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, PromptMessage, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, ResourceContents, Role, ServerCapabilities, ServerConfig, SetLevelRequestParams,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use rutter_tools::{Error, ErrorKind, Forms, Workspace};
use tokio::sync::RwLock;

use super::client_roots::{self, ClientRoots};
use super::diagnostics::Diagnostics;
use super::listing;
use super::request::Request;

type Context = RequestContext<RoleServer>;
type Reply<T> = Result<T, ErrorData>;

pub(super) struct Server {
    workspace: Arc<Workspace>,
    diagnostics: Arc<Diagnostics>,
    client_roots: ClientRoots,
    structured: bool,
    warmed: Once,
    /// Each running call holds it for reading.
    busy: Arc<RwLock<()>>,
}

impl Server {
    pub(super) fn new(workspace: Arc<Workspace>, diagnostics: Arc<Diagnostics>, structured: bool) -> Self {
        let client_roots = ClientRoots::new(workspace.clone());
        Self { workspace, diagnostics, client_roots, structured, warmed: Once::new(), busy: Arc::default() }
    }

    pub(super) fn warm_up(&self) {
        self.warmed.call_once(|| self.start_indexing());
    }

    fn start_indexing(&self) {
        let workspace = self.workspace.clone();
        tokio::task::spawn_blocking(move || workspace.warm_up());
    }

    pub(super) async fn until_idle(&self) {
        drop(self.busy.write().await);
    }

    fn forms(&self, tool: &rutter_tools::Declaration) -> Forms {
        // Some hosts show the model the JSON alone when there is any, and its escapes spoil quoted source.
        if self.structured || tool.spec.budget.is_none() { Forms::TextAndJson } else { Forms::Text }
    }

    /// Runs work off the protocol's thread, with the request's progress and cancellation.
    async fn run<T: Send + 'static>(
        &self,
        context: Context,
        work: impl FnOnce(&Workspace, &Request) -> rutter_tools::Result<T> + Send + 'static,
    ) -> rutter_tools::Result<T> {
        let (workspace, busy) = (self.workspace.clone(), self.busy.clone().read_owned().await);
        let request = Request::new(context);
        let done = tokio::task::spawn_blocking(move || {
            let _busy = busy;
            work(&workspace, &request)
        });
        done.await.map_err(Error::from)?
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities =
            ServerCapabilities::builder().enable_logging().enable_prompts().enable_resources().enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("rutter", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.workspace.instructions())
    }

    async fn initialize(&self, request: InitializeRequestParams, context: Context) -> Reply<InitializeResult> {
        context.peer.set_peer_info(request.clone());
        if request.capabilities.roots.is_none() {
            self.warm_up();
        }
        self.negotiate_initialize(&request)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.diagnostics.send_to(context.peer.clone());
        self.client_roots.ask_once(&context.peer).await;
        self.warm_up();
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.client_roots.ask_again(&context.peer).await;
        self.start_indexing();
    }

    async fn set_level(&self, request: SetLevelRequestParams, context: Context) -> Reply<()> {
        self.diagnostics.send_to(context.peer);
        self.diagnostics.set_level(request.level);
        Ok(())
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, context: Context) -> Reply<ListToolsResult> {
        // A client that sends no `initialize` gives no earlier sign that it means to stay.
        if !client_roots::are_offered(&context.peer) {
            self.warm_up();
        }
        let tools = self.workspace.tools().map(|tool| listing::tool(tool, self.forms(tool)));
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Reply<CallToolResponse> {
        let (name, arguments) = (request.name, request.arguments.unwrap_or_default());
        if !self.workspace.has_launch_roots() || arguments.contains_key("root") {
            self.client_roots.ask_once(&context.peer).await;
        }
        let forms = self.workspace.tool(&name).map_or(Forms::Text, |tool| self.forms(tool));
        let result =
            match self.run(context, move |workspace, request| workspace.call(&name, arguments, forms, request)).await {
                Ok(answer) => {
                    let mut result = CallToolResult::success(vec![ContentBlock::text(answer.text)]);
                    result.structured_content = answer.json.map(Into::into);
                    result
                }
                Err(error) if error.kind() == ErrorKind::Unknown => return Err(invalid(&error)),
                Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
            };
        Ok(result.into())
    }

    async fn list_prompts(&self, _: Option<PaginatedRequestParams>, _: Context) -> Reply<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(self.workspace.prompts().map(listing::prompt).collect()))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Context) -> Reply<GetPromptResponse> {
        let text = self.workspace.write_prompt(&request.name, &request.arguments.unwrap_or_default());
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text.map_err(|error| invalid(&error))?)])
            .into())
    }

    async fn list_resources(&self, _: Option<PaginatedRequestParams>, _: Context) -> Reply<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(self.workspace.resources().map(listing::resource).collect()))
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, context: Context) -> Reply<ReadResourceResponse> {
        self.client_roots.ask_once(&context.peer).await;
        match self.run(context, move |workspace, caller| workspace.read_resource(&request.uri, caller)).await {
            Ok((resource, text)) => {
                let contents = ResourceContents::text(text, resource.uri).with_mime_type(resource.mime_type);
                Ok(ReadResourceResult::new(vec![contents]).into())
            }
            Err(error) if error.kind() == ErrorKind::Unknown => {
                Err(ErrorData::resource_not_found(error.to_string(), None))
            }
            Err(error) => Err(ErrorData::internal_error(error.to_string(), None)),
        }
    }
}

fn invalid(error: &Error) -> ErrorData {
    ErrorData::invalid_params(error.to_string(), None)
}

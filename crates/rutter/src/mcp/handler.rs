//! What the server answers to each request.

use std::sync::{Arc, Once, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, Implementation, InitializeRequestParams, InitializeResult, InputRequiredResult, InputResponses,
    ListPromptsResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents, Role, ServerCapabilities,
    ServerConfig, SetLevelRequestParams,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use rutter_workspace::{Error, ErrorKind, Forms, Workspace};

use super::client_roots::{self, ClientRoots};
use super::diagnostics::Diagnostics;
use super::listing;
use super::request::Request;
use crate::runtime::Pool;

type Context = RequestContext<RoleServer>;
type Reply<T> = Result<T, ErrorData>;

/// The server as one client sees it.
pub(crate) struct Server {
    pool: Pool,
    owner: Option<Owner>,
    structured: bool,
    warmed: Once,
    /// The id of the HTTP session, once a call has come in it.
    session: OnceLock<String>,
}

/// The client that started the process. Only it may choose the roots and hear the log.
struct Owner {
    diagnostics: Arc<Diagnostics>,
    roots: ClientRoots,
}

impl Server {
    pub(super) fn for_owner(pool: Pool, diagnostics: Arc<Diagnostics>, structured: bool) -> Self {
        let owner = Some(Owner { diagnostics, roots: ClientRoots::new(pool.workspace.clone()) });
        Self { pool, owner, structured, warmed: Once::new(), session: OnceLock::new() }
    }

    /// For one of the clients of an HTTP server.
    pub(crate) fn for_guest(pool: Pool, structured: bool) -> Self {
        Self { pool, owner: None, structured, warmed: Once::new(), session: OnceLock::new() }
    }

    pub(super) fn warm_up(&self) {
        if self.owner.is_some() {
            self.warmed.call_once(|| self.pool.detach(Workspace::warm_up));
        }
    }

    /// Gives the result with which to ask for the client's roots, if the request must wait for them.
    async fn learn_roots(
        &self,
        context: &Context,
        answers: Option<&InputResponses>,
        state: Option<&str>,
    ) -> Option<InputRequiredResult> {
        let question = self.owner.as_ref()?.roots.learn(context, answers, state).await;
        if question.is_none() {
            self.warm_up();
        }
        question
    }

    /// Over HTTP, the name that the client gives itself, or else its session.
    fn client(&self, context: &Context) -> Option<String> {
        let headers = &context.extensions.get::<hyper::http::request::Parts>()?.headers;
        crate::http::client_name(headers).or_else(|| {
            let session = headers.get("Mcp-Session-Id")?.to_str().ok()?;
            Some(self.session.get_or_init(|| session.into()).clone())
        })
    }

    fn forms(&self, tool: &rutter_workspace::Declaration) -> Forms {
        // Some hosts show the model the JSON alone when there is any, and its escapes spoil quoted source.
        if self.structured || tool.spec.budget.is_none() { Forms::TextAndJson } else { Forms::Text }
    }

    /// Runs work off the protocol's thread, with the request's progress and cancellation.
    async fn run<T: Send + 'static>(
        &self,
        context: Context,
        work: impl FnOnce(&Workspace, &Request) -> rutter_workspace::Result<T> + Send + 'static,
    ) -> rutter_workspace::Result<T> {
        let (client, cancellation) = (self.client(&context), context.ct.clone());
        let done = self.pool.run(move |workspace, waiter| work(workspace, &Request::new(client, context, waiter)));
        cancellation.run_until_cancelled(done).await.unwrap_or_else(|| Err(Error::cancelled()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(session) = self.session.take() {
            self.pool.detach(move |workspace| rutter_tools::end_client_session(workspace, &session));
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities =
            ServerCapabilities::builder().enable_logging().enable_prompts().enable_resources().enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("rutter", env!("CARGO_PKG_VERSION")))
            .with_instructions(rutter_tools::instructions(&self.pool.workspace))
    }

    async fn initialize(&self, request: InitializeRequestParams, context: Context) -> Reply<InitializeResult> {
        context.peer.set_peer_info(request.clone());
        if request.capabilities.roots.is_none() {
            self.warm_up();
        }
        self.negotiate_initialize(&request)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if let Some(owner) = &self.owner {
            owner.diagnostics.send_to(context.peer.clone());
            owner.roots.ask_once(&context.peer).await;
        }
        self.warm_up();
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        if let Some(owner) = &self.owner {
            owner.roots.ask_again(&context.peer).await;
            self.pool.detach(Workspace::warm_up);
        }
    }

    async fn set_level(&self, request: SetLevelRequestParams, context: Context) -> Reply<()> {
        if let Some(owner) = &self.owner {
            owner.diagnostics.send_to(context.peer);
            owner.diagnostics.set_level(request.level);
        }
        Ok(())
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, context: Context) -> Reply<ListToolsResult> {
        // A client that sends no `initialize` gives no earlier sign that it means to stay.
        if !client_roots::are_offered(&context) {
            self.warm_up();
        }
        let workspace = &self.pool.workspace;
        let tools = workspace.tools().map(|tool| listing::tool(workspace, tool, self.forms(tool)));
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Reply<CallToolResponse> {
        let (name, arguments) = (request.name, request.arguments.unwrap_or_default());
        let (answers, state) = (request.input_responses.as_ref(), request.request_state.as_deref());
        if (!self.pool.workspace.has_launch_roots() || arguments.contains_key("root"))
            && let Some(question) = self.learn_roots(&context, answers, state).await
        {
            return Ok(question.into());
        }
        let forms = self.pool.workspace.tool(&name).map_or(Forms::Text, |tool| self.forms(tool));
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
        Ok(ListPromptsResult::with_all_items(self.pool.workspace.prompts().map(listing::prompt).collect()))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Context) -> Reply<GetPromptResponse> {
        let text = self.pool.workspace.write_prompt(&request.name, &request.arguments.unwrap_or_default());
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text.map_err(|error| invalid(&error))?)])
            .into())
    }

    async fn list_resources(&self, _: Option<PaginatedRequestParams>, _: Context) -> Reply<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(self.pool.workspace.resources().map(listing::resource).collect()))
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, context: Context) -> Reply<ReadResourceResponse> {
        let (answers, state) = (request.input_responses.as_ref(), request.request_state.as_deref());
        if !self.pool.workspace.has_launch_roots()
            && let Some(question) = self.learn_roots(&context, answers, state).await
        {
            return Ok(question.into());
        }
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

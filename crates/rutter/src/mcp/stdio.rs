//! Lines of JSON over standard input and output. Unlike rmcp's own transport, it takes batches and leaves no
//! request without a reply.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::{mpsc, oneshot};

use super::lines::{self, Line};

/// How long the end waits for a client that has stopped reading.
const FLUSH_WITHIN: Duration = Duration::from_secs(1);

pub(super) struct Stdio {
    input: mpsc::Receiver<Line>,
    /// Read, and not handed on yet.
    waiting: VecDeque<ClientJsonRpcMessage>,
    batches: Vec<Batch>,
    /// Each text with where to say how its writing went.
    output: mpsc::UnboundedSender<(String, oneshot::Sender<io::Result<()>>)>,
}

/// Its replies go out together, once the last is there.
struct Batch {
    unanswered: HashSet<RequestId>,
    replies: Vec<String>,
}

impl Stdio {
    pub(super) fn open() -> io::Result<Self> {
        let (sender, input) = mpsc::channel(1);
        let read = move || {
            let mut stdin = io::stdin().lock();
            std::iter::from_fn(|| lines::read(&mut stdin)).try_for_each(|line| sender.blocking_send(line))
        };
        std::thread::Builder::new().name("input".into()).spawn(read)?;
        let (output, mut texts) = mpsc::unbounded_channel::<(String, oneshot::Sender<_>)>();
        let write = move || {
            while let Some((text, written)) = texts.blocking_recv() {
                let mut stdout = io::stdout().lock();
                let _ = written.send(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
            }
        };
        std::thread::Builder::new().name("output".into()).spawn(write)?;
        Ok(Self { input, waiting: VecDeque::new(), batches: Vec::new(), output })
    }

    /// A thread of its own does it, so that no line is left half written. They take their turns in order.
    fn write(&self, text: String) -> oneshot::Receiver<io::Result<()>> {
        let (written, outcome) = oneshot::channel();
        // If the thread has ended, `outcome` says so.
        let _ = self.output.send((text, written));
        outcome
    }

    fn take_in(&mut self, Line { messages, refusals, is_batch }: Line) {
        if is_batch {
            let requests = messages.iter().filter_map(|message| match message {
                JsonRpcMessage::Request(request) => Some(request.id.clone()),
                _ => None,
            });
            self.batches.push(Batch { unanswered: requests.collect(), replies: refusals });
            self.write_finished_batches();
        } else {
            refusals.into_iter().for_each(|refusal| drop(self.write(refusal + "\n")));
        }
        self.waiting.extend(messages);
    }

    /// The batch that was waiting for this request, and no longer is.
    fn settle(&mut self, id: &RequestId) -> Option<&mut Batch> {
        self.batches.iter_mut().find_map(|batch| batch.unanswered.remove(id).then_some(batch))
    }

    fn write_finished_batches(&mut self) {
        let finished: Vec<Batch> = self.batches.extract_if(.., |batch| batch.unanswered.is_empty()).collect();
        for batch in finished.iter().filter(|batch| !batch.replies.is_empty()) {
            drop(self.write(format!("[{}]\n", batch.replies.join(","))));
        }
    }

    async fn flush(&self) {
        let _ = tokio::time::timeout(FLUSH_WITHIN, self.write(String::new())).await;
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let written = serde_json::to_string(&message).map(|text| match answered.and_then(|id| self.settle(id)) {
            Some(batch) => {
                batch.replies.push(text);
                self.write_finished_batches();
                None
            }
            None => Some(self.write(text + "\n")),
        });
        async move {
            match written? {
                Some(writing) => writing.await.map_err(io::Error::other)?,
                None => Ok(()),
            }
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.waiting.is_empty() {
            let Some(line) = self.input.recv().await else {
                self.flush().await;
                return None;
            };
            self.take_in(line);
        }
        let message = self.waiting.pop_front()?;
        // A cancelled request gets no reply.
        if let JsonRpcMessage::Notification(sent) = &message
            && let ClientNotification::CancelledNotification(cancelled) = &sent.notification
            && let Some(id) = &cancelled.params.request_id
        {
            self.settle(id);
            self.write_finished_batches();
        }
        Some(message)
    }

    async fn close(&mut self) -> io::Result<()> {
        self.batches.iter_mut().for_each(|batch| batch.unanswered.clear());
        self.write_finished_batches();
        self.flush().await;
        Ok(())
    }
}

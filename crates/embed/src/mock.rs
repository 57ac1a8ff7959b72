//! An HTTP server on loopback that answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub(crate) struct Request {
    /// The request line and headers, in lower case.
    pub(crate) head: String,
    pub(crate) body: serde_json::Value,
}

/// The bytes to send. With none, the server stays silent.
pub(crate) struct Reply(pub(crate) Option<String>);

impl Reply {
    pub(crate) fn new(status: u16, body: impl ToString) -> Self {
        Self::with_header(status, "Server: mock", body)
    }

    pub(crate) fn with_header(status: u16, header: &str, body: impl ToString) -> Self {
        let body = body.to_string();
        let length = body.len();
        Self(Some(format!(
            "HTTP/1.1 {status} X\r\n{header}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        )))
    }

    /// Promises all of `body`, and hangs up after `sent` bytes of it.
    pub(crate) fn cut(body: &str, sent: usize) -> Self {
        Self(Self::new(200, body).0.map(|whole| whole[..whole.len() - body.len() + sent].to_owned()))
    }
}

pub(crate) struct Server {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `answer` gets each request and how many came before it.
    pub(crate) fn new(answer: impl Fn(usize, &Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        std::thread::spawn(move || {
            let mut left_hanging = Vec::new();
            for (turn, mut stream) in listener.incoming().map_while(Result::ok).enumerate() {
                let request = read(&stream);
                requests.lock().unwrap().push(request.clone());
                match answer(turn, &request).0 {
                    Some(reply) => drop(stream.write_all(reply.as_bytes())),
                    None => left_hanging.push(stream),
                }
            }
        });
        server
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    Request { head, body }
}

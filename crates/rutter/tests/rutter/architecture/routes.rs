//! The routes of each framework, and the requests of each client.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use crate::support::Project;

/// `fixture` is files, each after a line `== path`.
pub(super) fn project(fixture: &str) -> Project {
    Project::new(&Vec::from_iter(fixture.split("\n== ").filter_map(|file| file.split_once('\n'))))
}

fn check(fixture: &str, expected: Expect) {
    let found = project(fixture).call("code_architecture", json!({"view": "routes", "token_budget": 9000}));
    let text = |value: &Value| value.as_str().unwrap_or("?").to_owned();
    let rows = |list: &str| found[list].as_array().unwrap().iter();
    let routes = rows("routes").map(|it| {
        let handler = it.get("handler").unwrap_or(&it["calls"][0]);
        format!("{} {} = {}\n", text(&it["method"]), text(&it["path"]), text(&handler["qualifiedName"]))
    });
    let requests = rows("requests").map(|it| {
        format!(
            "{}: {} {} -> {}\n",
            text(&it["caller"]),
            text(&it["method"]),
            text(&it["path"]),
            text(&it["reaches"][0]["name"])
        )
    });
    expected.assert_eq(&routes.chain(requests).collect::<String>());
}

#[test]
fn express_and_fastify() {
    check(
        r#"
== app.js
const express = require('express');
const users = require('./users');
import orders from './orders';
const app = express();
const api = express.Router();
api.use('/users', auth, users);
api.use('/orders', orders);
api.use('/tags', require('./tags'));
app.use('/api', api);
app.get('/health', (req, res) => res.send(ping()));
// app.get('/old', ping);
app.get('port');
function ping() {}
== users.js
const router = require('express').Router();
function show() {}
function drop() {}
router.route('/:id').get(show).delete(wrap(drop));
module.exports = router;
== orders.ts
import { Router } from 'express';
const router = Router();
const create = async (req, res) => {};
router.post('/', auth, create);
export default router;
== tags.js
function tags() {}
module.exports = (router) => { router.get('/top', tags); };
== server.ts
import Fastify from 'fastify';
const server = Fastify();
function list() {}
async function items(scope) {
  scope.get('/items', { schema }, list);
  scope.route({ method: ['PUT', 'POST'], url: '/items/:id', handler: list });
}
server.register(items, { prefix: '/v1' });
"#,
        expect![[r#"
            GET /health = ping
            POST /api/orders = create
            GET /v1/items = list
            PUT /v1/items/:id = list
            POST /v1/items/:id = list
            GET /api/tags/top = tags
            GET /api/users/:id = show
            DELETE /api/users/:id = drop
        "#]],
    );
}

#[test]
fn nest_and_next() {
    check(
        r#"
== src/cats.controller.ts
import { Controller, Get, Post } from '@nestjs/common';
@Controller('cats')
export class Cats {
  @Get(':id')
  @UseGuards(Guard)
  one(@Param('id') id: string) {}
  @Post()
  create() {}
}
== src/main.ts
import { NestFactory } from '@nestjs/core';
app.setGlobalPrefix('v1');
== web/app/(shop)/api/carts/[id]/route.ts
export async function GET() {}
export const DELETE = async () => {};
function helper() {}
== web/pages/api/login/index.ts
export default function login(req, res) {}
"#,
        expect![[r#"
            GET /v1/cats/:id = Cats.one
            POST /v1/cats = Cats.create
            GET /api/carts/[id] = GET
            DELETE /api/carts/[id] = DELETE
            ANY /api/login = login
        "#]],
    );
}

#[test]
fn flask_fastapi_and_django() {
    check(
        r#"
== blog/app.py
from flask import Flask, Blueprint
app = Flask(__name__)
posts = Blueprint("posts", __name__, url_prefix="/unused")
@posts.route("/<int:id>", methods=["GET", "PUT"])
@mock.patch("a.b")
def post(id): pass
@app.route("/")
def home(): pass
app.register_blueprint(posts, url_prefix="/posts")
== api/items.py
from fastapi import APIRouter
router = APIRouter(prefix="/items")
@router.get("/{id}", response_model=Item)
async def item(id): pass
== api/tags.py
from fastapi import APIRouter
router = APIRouter()
@router.post("")
def tag(): pass
== api/main.py
from fastapi import FastAPI
from api import items
from api.tags import router as tags
app = FastAPI()
app.include_router(items.router, prefix="/v2")
app.include_router(tags, prefix="/tags")
== site/urls.py
from django.urls import include, path
urlpatterns = [path("polls/", include("polls.urls"))]
== polls/urls.py
from django.urls import path, re_path, include
from polls import views
extra = [path("top/", views.index)]
urlpatterns = [
    path("", views.index, name="index"),
    re_path(r"^(?P<id>[0-9]+)/$", views.Detail.as_view(), name="detail"),
    path("delete", views.index, name="delete"),
    path("more/", include(extra)),
]
== polls/views.py
def index(request): pass
class Detail:
    def get(self): pass
"#,
        expect![[r#"
            GET /v2/items/{id} = item
            POST /tags = tag
            GET /posts/<int:id> = post
            PUT /posts/<int:id> = post
            GET / = home
            ANY /polls/more/top = index
            ANY /polls = index
            ANY /polls/<id> = Detail
            ANY /polls/delete = index
        "#]],
    );
}

#[test]
fn net_http_gin_and_chi() {
    check(
        r#"
== go.mod
module shop
== std/main.go
package main
import "net/http"
func order(w http.ResponseWriter, r *http.Request) {}
func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders/{id}", order)
	http.Handle("/api/", http.StripPrefix("/api", mux))
	http.Handle("/all", http.HandlerFunc(order))
}
== g/main.go
package main
import "github.com/gin-gonic/gin"
func login(c *gin.Context) {}
func users(r *gin.RouterGroup) { r.GET("/:id", login) }
func main() {
	r := gin.Default()
	v1 := r.Group("/v1")
	admin := v1.Group("/admin")
	admin.POST("/login", login)
	users(v1.Group("/users"))
}
== c/main.go
package main
import "github.com/go-chi/chi/v5"
func list() {}
func admin() chi.Router {
	r := chi.NewRouter()
	r.Delete("/cache", list)
	return r
}
func main() {
	r := chi.NewRouter()
	r.Route("/articles", func(r chi.Router) {
		r.With(paginate).Get("/", list)
		r.Route("/{id}", func(r chi.Router) { r.Put("/", list) })
	})
	r.Mount("/admin", admin())
	r.Get("/ping", list)
}
"#,
        expect![[r#"
            DELETE /admin/cache = list
            GET /articles = list
            PUT /articles/{id} = list
            GET /ping = list
            GET /v1/users/:id = login
            POST /v1/admin/login = login
            GET /api/orders/{id} = order
            ANY /all = order
        "#]],
    );
}

#[test]
fn axum_and_actix() {
    check(
        r#"
== a/src/main.rs
use axum::{Router, routing::get};
async fn list() {}
async fn create() {}
fn users() -> Router { Router::new().route("/users", get(list).post(create)) }
fn main() {
    let admin = Router::new().route("/stats", get(list));
    let app = Router::new().route("/", get(list)).nest("/api", users()).nest("/admin", admin);
}
== b/src/main.rs
use actix_web::{App, get, web};
#[get("/{id}")]
async fn show() {}
async fn add() {}
fn main() {
    App::new()
        .service(web::scope("/books").service(show).route("/new", web::post().to(add)))
        .service(web::resource("/ping").route(web::get().to(add)));
}
"#,
        expect![[r#"
            GET /api/users = list
            POST /api/users = create
            GET /admin/stats = list
            GET / = list
            GET /books/{id} = show
            POST /books/new = add
            GET /ping = add
        "#]],
    );
}

#[test]
fn spring_and_asp_net() {
    check(
        r#"
== Owners.java
import org.springframework.web.bind.annotation.*;
@RestController
@RequestMapping("/owners")
class Owners {
    @GetMapping
    void all() {}
    @PostMapping(value = "/{id}", produces = "application/json")
    void save() {}
    @RequestMapping(path = {"/a", "/b"}, method = RequestMethod.PUT)
    void both() {}
}
== Todos.cs
using Microsoft.AspNetCore.Mvc;
[ApiController]
[Route("api/[controller]")]
public class TodosController : ControllerBase {
    [HttpGet("{id}")]
    public void One() {}
    [HttpPost]
    [Route("new")]
    public void Add() {}
}
== Program.cs
var app = WebApplication.Create();
var notes = app.MapGroup("/notes");
notes.MapGet("/{id}", Notes.Read);
static class Notes { public static void Read() {} }
"#,
        expect![[r#"
            GET /owners = Owners.all
            POST /owners/{id} = Owners.save
            PUT /owners/a = Owners.both
            PUT /owners/b = Owners.both
            GET /notes/{id} = Notes.Read
            GET /api/Todos/{id} = TodosController.One
            POST /api/Todos/new = TodosController.Add
        "#]],
    );
}

#[test]
fn rails_and_laravel() {
    check(
        r#"
== config/routes.rb
Rails.application.routes.draw do
  root "photos#index"
  namespace :admin do
    resources :photos, only: [:index, :show] do
      member do
        get :preview
      end
      collection do
        get 'search'
      end
    end
  end
  post '/login', to: 'photos#index'
  get 'about' => 'photos#index'
end
== app/controllers/photos_controller.rb
class PhotosController
  def index; end
end
== app/controllers/admin/photos_controller.rb
module Admin
  class PhotosController
    def index; end
    def show; end
    def preview; end
    def search; end
  end
end
== routes/api.php
<?php
Route::prefix('v1')->middleware('auth')->group(function () {
    Route::get('/users/{id}', [UserController::class, 'show']);
    Route::apiResource('people', UserController::class)->only(['index']);
});
Route::post('login', 'UserController@show');
== app/UserController.php
<?php
class UserController { public function show() {} public function index() {} }
"#,
        expect![[r#"
            GET / = PhotosController.index
            GET /admin/photos = Admin.PhotosController.index
            GET /admin/photos/:id = Admin.PhotosController.show
            GET /admin/photos/:id/preview = Admin.PhotosController.preview
            GET /admin/photos/search = Admin.PhotosController.search
            POST /login = PhotosController.index
            GET /about = PhotosController.index
            GET /api/v1/users/{id} = UserController.show
            GET /api/v1/people = UserController.index
            POST /api/login = UserController.show
        "#]],
    );
}

#[test]
fn clients_reach_the_route_that_fits_best() {
    check(
        r#"
== server.py
from flask import Flask
app = Flask(__name__)
@app.get("/api/users/<id>")
def user(id): pass
@app.get("/api/users/me")
def me(): pass
@app.post("/api/users")
def add(): pass
== web/api.ts
import axios from 'axios';
export const api = axios.create({ baseURL: '/api' });
== web/users.ts
import { api } from './api';
const BASE = 'http://localhost:8000/api';
export const one = (id) => api.get<User>(`/users/${id}`);
export const mine = () => fetch(`${BASE}/users/me?full=1`);
export const save = (user) => fetch(process.env.API + '/users', { method: 'POST', body: user });
export const drop = (id) => fetch('/api/users/' + id, { method: 'DELETE' });
export const foreign = () => fetch('https://api.example.com/api/users/me');
export const cached = (cache) => cache.get('/api/users/me');
== job.py
import httpx, requests
def sync(id):
    url = f"http://users:80/api/users/{id}"
    requests.get(url)
def push():
    with httpx.Client() as client:
        client.post("/api/users", json={})
== job.go
package job
import ("fmt"; "net/http")
func Pull(base string, id int) { http.Get(fmt.Sprintf("%s/api/users/%d", base, id)) }
func Push() { http.NewRequest(http.MethodPost, "http://users/api/users", nil) }
== job.rs
use reqwest::Client;
fn pull(client: Client, base: &str) { client.get(format!("{base}/api/users/me")).send(); }
"#,
        expect![[r#"
            GET /api/users/<id> = user
            GET /api/users/me = me
            POST /api/users = add
            Pull: GET {}/api/users/{} -> user
            Push: POST /api/users -> add
            sync: GET /api/users/{} -> user
            push: POST /api/users -> add
            pull: GET {}/api/users/me -> me
            one: GET /api/users/{} -> user
            mine: GET /api/users/me -> me
            save: POST {}/users -> add
            drop: DELETE /api/users/{} -> ?
            foreign: GET api.example.com/api/users/me -> ?
        "#]],
    );
}

#[test]
fn grpc_and_topics() {
    check(
        r#"
== stock.proto
service StockKeeper { rpc Reserve (Item) returns (Done); }
== stock.go
package stock
import "github.com/nats-io/nats.go"
type server struct{ pb.UnimplementedStockKeeperServer }
func (s *server) Reserve(item *pb.Item) { nc.Publish("stock.low", nil) }
== shop.py
import stock_pb2_grpc
from kafka import KafkaProducer
TOPIC = "orders"
def buy(channel, producer):
    stock_pb2_grpc.StockKeeperStub(channel).Reserve(None)
    producer.send(TOPIC, b"")
== mail.ts
import { connect } from 'nats';
function warn() {}
nc.subscribe('stock.low', warn);
== Billing.java
import org.springframework.kafka.annotation.KafkaListener;
class Billing { @KafkaListener(topics = "orders") void bill() {} }
"#,
        expect![[r#"
            TOPIC orders = Billing.bill
            TOPIC stock.low = warn
            RPC StockKeeper/Reserve = server.Reserve
            buy: RPC StockKeeper/Reserve -> server.Reserve
            buy: TOPIC orders -> Billing.bill
            server.Reserve: TOPIC stock.low -> warn
        "#]],
    );
}

#[test]
fn a_file_that_ends_anywhere_is_no_trouble() {
    let whole = "import express from 'express';\nconst é = `${a}/é{`;\napp.route('/a').get(x => fetch(é + '/b', {method: 'PUT'}));\n\
                 app.use('/c', require('./c'), [a, {b: 1}]);\napi.get<A>('/x', {url: ''});";
    let project = Project::new(&[]);
    whole.char_indices().for_each(|(at, _)| project.write(&format!("cut{at}.js"), &whole[..at]));
    let found = project.call("code_architecture", json!({"view": "routes"}));
    assert_eq!(found["routes"][0]["path"], "/a");
}

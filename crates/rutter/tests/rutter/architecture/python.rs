//! What Python's frameworks run is traced like any call.

use serde_json::json;

use super::routes::project;

/// Each row is a symbol, a view, what the answer names, and what it must not.
fn check(fixture: &str, rows: &[(&str, &str, &[&str], &[&str])]) {
    let project = project(fixture);
    let mut server = project.serve(&[]);
    for (symbol, view, named, absent) in rows {
        let answer = server.text("code_trace", json!({"symbol": symbol, "view": view}));
        assert!(named.iter().all(|name| answer.contains(name)), "{view} of {symbol}: {answer}");
        assert!(!absent.iter().any(|name| answer.contains(name)), "{view} of {symbol}: {answer}");
    }
}

#[test]
fn a_task_and_a_dependency_have_those_who_start_them_as_users() {
    check(
        r#"
== gates.py
from typing import Annotated
from celery import shared_task
from fastapi import Depends
def read_pass(): pass
def require_driver(): pass
@shared_task
def print_ticket(): pass
Pass = Annotated[str, Depends(read_pass)]
== web.py
from fastapi import APIRouter, Depends
from gates import Pass, print_ticket, require_driver
hall = APIRouter()
cab = APIRouter(dependencies=[Depends(require_driver)])
@hall.get("/fare")
def quote_fare(held: Pass): print_ticket.si().delay()
@cab.post("/bell")
def ring_bell(): pass
"#,
        &[
            ("read_pass", "impact", &["quote_fare"], &["ring_bell"]),
            ("require_driver", "impact", &["ring_bell"], &["quote_fare"]),
            ("print_ticket", "callers", &["quote_fare"], &["ring_bell"]),
        ],
    );
}

#[test]
fn a_test_reaches_code_through_its_fixtures() {
    check(
        r#"
== src/dairy/__init__.py
class Vat:
    def stir(self): pass
def scald_vat(): return Vat()
== tests/conftest.py
import pytest
from dairy import scald_vat
@pytest.fixture
def vat(): return scald_vat()
@pytest.fixture
def wheel(vat): return 12
== tests/test_making.py
def test_sets(vat): vat.stir()
== tests/test_cellar.py
def test_weighs(wheel): pass
== tests/test_labels.py
def test_labels(): pass
"#,
        &[
            ("scald_vat", "tests", &["test_sets", "test_weighs"], &["test_labels"]),
            ("Vat.stir", "tests", &["test_sets"], &["test_weighs"]),
        ],
    );
}

#[test]
fn a_column_and_a_method_lead_to_the_view_the_template_and_the_test_that_use_them() {
    check(
        r#"
== zine/__init__.py
VERSION = 1
== zine/models.py
from django.db import models
class Issue(models.Model):
    title = models.CharField()
    def cover(self): pass
== zine/views.py
from django.shortcuts import render
from zine.models import Issue
def show_issue(request): return render(request, "issue.html", {"issue": Issue.objects.get(title="a")})
== zine/templates/issue.html
{% if issue %}{{ issue.cover }}{% endif %}
== zine/urls.py
from django.urls import path
from zine.views import show_issue
urlpatterns = [path("issue/", show_issue, name="issue")]
== zine/tests.py
from django.test import Client, TestCase
class IssueTest(TestCase):
    @classmethod
    def setUpClass(cls): cls.browser = Client()
    def test_shows(self): self.browser.get("/issue/")
"#,
        &[
            ("zine_issue.title", "impact", &["show_issue"], &[]),
            ("Issue.cover", "callers", &["issue.html"], &[]),
            ("show_issue", "tests", &["test_shows"], &[]),
        ],
    );
}

#[test]
fn a_test_reaches_code_through_the_set_up_that_its_class_has_or_inherits() {
    check(
        r#"
== kiln.py
def light(): pass
def stack(): pass
== tests/base.py
import unittest
import kiln
class Base(unittest.TestCase):
    def setUp(self): kiln.light()
class Shared:
    def test_cools(self): pass
== tests/test_kiln.py
import kiln
from tests.base import Base, Shared
class Firing(Shared, Base):
    def test_fires(self): pass
class Glazing(Base):
    @classmethod
    def setUpClass(cls): kiln.stack()
    def test_glazes(self): pass
class Other:
    def test_apart(self): pass
"#,
        &[
            ("light", "tests", &["test_fires", "tests.test_kiln.Firing ", "test_glazes"], &["test_apart"]),
            ("stack", "tests", &["test_glazes"], &["test_fires", "test_cools"]),
        ],
    );
}

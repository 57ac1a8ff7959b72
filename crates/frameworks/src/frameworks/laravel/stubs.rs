//! Declarations of the types through which an application's own pass. `__target__` gives what has the members that one lacks.

/// Methods by their result.
macro_rules! gives {
    ($($result:expr => $($name:ident)+;)+) => {
        concat!($($("/** @return ", $result, " */\nfunction ", stringify!($name), "(...$arguments) {}\n",)+)+)
    };
}

/// What a builder has, and a model too by passing it on.
macro_rules! queries {
    ($model:literal) => {
        gives! {
            concat!("_LaravelBuilder<", $model, ">") =>
                query newQuery where orWhere whereNot whereIn orWhereIn whereNotIn whereNull orWhereNull whereNotNull orWhereNotNull
                whereBetween whereColumn whereDate whereRaw orWhereRaw whereKey whereKeyNot whereExists orWhereExists whereNotExists
                whereHas orWhereHas whereHasMorph whereDoesntHave whereRelation whereBelongsTo wherePivot whereJsonContains has doesntHave
                with without withCount withSum withExists withPivot withTimestamps withDefault withTrashed onlyTrashed withoutTrashed
                withoutGlobalScope withoutGlobalScopes select addSelect selectRaw selectSub distinct from join leftJoin rightJoin joinSub
                leftJoinSub orderBy orderByDesc orderByRaw reorder latest oldest inRandomOrder groupBy having havingRaw limit take skip
                offset forPage union lockForUpdate when unless scopes using latestOfMany ofMany clone;
            $model =>
                __row__ first firstOrFail firstWhere firstOrNew firstOrCreate updateOrCreate sole create forceCreate make newModelInstance;
            concat!("_LaravelCollection<", $model, ">") => get all findMany cursor lazy paginate simplePaginate cursorPaginate;
            $model => find findOrFail findOrNew;
            "_LaravelCollection" => pluck;
            "mixed" =>
                count exists doesntExist sum avg min max value insert insertGetId upsert update increment decrement delete forceDelete
                destroy restore truncate chunk chunkById each toSql toBase getQuery;
        }
    };
}

pub(super) const STUBS: &str = concat!(
    "/** @template T */\nclass _LaravelBuilder {\n",
    queries!("T"),
    gives! {
        "T" => __target__ getModel getRelated;
        "mixed" => save saveMany createMany attach detach sync syncWithoutDetaching toggle associate dissociate;
    },
    "}\nclass _LaravelModel {\n",
    queries!("static"),
    gives! {
        "static" => fill forceFill refresh fresh replicate load loadMissing loadCount newInstance setAttribute setRelation
            unsetRelation unsetRelations makeHidden makeVisible setHidden append;
        "_LaravelFactory<static>" => factory;
        "mixed" => save saveQuietly push touch toArray toJson only is isDirty wasChanged getKey getTable getMorphClass
            getAttribute getAttributes getOriginal getRawOriginal relationLoaded trashed notify;
    },
    "}\n/** @template T */\nclass _LaravelCollection {\n",
    gives! {
        "T" => current offsetGet first firstOrFail firstWhere last get find sole pop shift;
        "T[]" => all items;
        "_LaravelCollection<T>" => filter reject where whereIn whereNotIn whereNull whereNotNull sort sortBy sortByDesc reverse shuffle
            unique values keyBy take skip slice only except each load loadMissing appends withQueryString getCollection;
        "_LaravelCollection" => map mapWithKeys flatMap flatten pluck keys groupBy chunk merge concat push add put prepend;
        "mixed" => count isEmpty isNotEmpty contains has sum implode join toArray toJson;
    },
    // A factory's states are the project's.
    "}\n/** @template T */\nclass _LaravelFactory {\n",
    gives! {
        "T" => create createOne createQuietly make makeOne;
        "_LaravelFactory<T>" => state for has hasAttached sequence recycle;
        "_LaravelFactory<_LaravelCollection<T>>" => count times;
        "mixed" => __target__;
    },
    "}\n/** @template T */\nclass _LaravelContainer {\n",
    gives! { "T" => app resolve make makeWith get; },
    "}\n/** Whatever is called on it is the framework's own. */\nclass _LaravelLibrary {}\n",
    "class _LaravelHelpers {\n",
    gives! {
        "_LaravelLibrary" => response redirect session request auth cache;
        "_LaravelCollection" => collect;
    },
    "}\nclass _LaravelTestResponse {\n",
    gives! {
        "_LaravelTestResponse" => assertOk assertStatus assertSuccessful assertRedirect assertSee assertDontSee assertSeeText assertJson
            assertCreated assertNoContent assertForbidden assertNotFound assertUnauthorized assertJsonPath assertJsonStructure
            assertJsonCount assertJsonFragment assertHeader;
        "mixed" => json getContent status;
    },
    "}\n/** @property _LaravelLibrary $app */\nclass _LaravelTestCase {\n",
    gives! {
        "static" => actingAs be from withHeader withHeaders withSession withCookie withToken withoutMiddleware followingRedirects
            withoutExceptionHandling;
        "_LaravelTestResponse" => get post put patch delete options head json call getJson postJson putJson patchJson deleteJson
            followRedirects;
        "mixed" => artisan seed mock partialMock spy instance travel;
    },
    "}\nclass _LaravelController {\n",
    gives! { "mixed" => middleware; },
    "}\nclass _LaravelValidation {\n",
    gives! { "mixed" => validate validateWith validateWithBag; },
    "}\nclass _LaravelAuthorization {\n",
    gives! { "mixed" => authorize authorizeForUser authorizeResource; },
    "}\nclass _LaravelRequest {\n",
    gives! { "mixed" => input get query post all only except has filled boolean integer string file validated route user header merge; },
    "}\nclass _LaravelResource {\n",
    gives! {
        "static" => make additional;
        "mixed" => collection when whenLoaded mergeWhen resolve response;
    },
    "}\n/** @property _LaravelLibrary $components */\nclass _LaravelCommand {\n",
    gives! { "mixed" => argument arguments option options line info comment warn error confirm ask secret choice table call; },
    "}\n",
);

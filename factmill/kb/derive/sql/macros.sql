-- Expressions that several steps share.

-- What spellings of one name have in common: "the U.S.'s" and "U. S." are both "u s".
create or replace macro name_of(text) as coalesce(
    nullif(trim(regexp_replace(
        regexp_replace(
            lower(if(getvariable('fold_accents'), strip_accents(text), text)),
            getvariable('affixes'), '', 'g'),
        '[^\pL\pM\pN+#&$]+', ' ', 'g')), ''),
    lower(text));

-- "Mercury (planet)" is the name "Mercury" with the qualifier "planet".
create or replace macro unqualified(title) as regexp_replace(title, ' \([^()]+\)$', '');
create or replace macro qualifier_of(title) as
    nullif(regexp_extract(title, '(?: \(|, )([^(),]+)\)?$', 1), '');
create or replace macro before_comma(title) as split_part(unqualified(title), ', ', 1);

-- The text of each span. Cut before unnesting, or each row would carry its whole document.
-- DuckDB counts code points from the start for every cut, so a long text goes to Python.
create or replace macro excerpts(text, spans) as case
    when strlen(text) < 8192 then [text[span.start + 1:span."end"] for span in spans]
    else cut_text(text, [span.start for span in spans], [span."end" for span in spans]) end;

-- One number for a document's n-th mention, entity or candidate.
create or replace macro within_doc(doc, n) as (doc::bigint << 32) + n;

-- Sums of floats depend on their order, and so on the threads. Sums of these do not.
create or replace macro exact(x) as x::decimal(18, 6);

-- `Calibration.probability`, short of certainty and rounded so that it is the same everywhere.
create or replace macro probability(margin, a, b, c, d) as least(0.9999::double,
    1 / (1 + exp(-(a * margin + b + c * ln(1 + exp(least(margin - d, 500)))))))::decimal(4, 4);

-- Whether one period lies within another, as 4 May 1961 does within 1961.
create or replace macro during(finer, coarser) as
    finer.earliest >= coarser.earliest and finer.latest <= coarser.latest;

-- A long page is known by the names that it opens with.
--   spans(doc, name, start_char)
create or replace macro opening_names(spans) as table
with firsts as materialized (
    select doc, name, min(start_char) as start_char from query_table(spans) group by doc, name
),
long_docs as (select doc from firsts group by doc having count(*) > 40)
select doc, name from firsts anti join long_docs using (doc)
union all
select doc, name from firsts semi join long_docs using (doc)
qualify row_number() over (partition by doc order by start_char, name) <= 40;

-- The names that are typical of the documents in which each entity is seen.
--   sightings(entity, doc, is_own_page), surroundings(doc, name)
create or replace macro profiles_of(sightings, surroundings) as table
with sample as (
    select entity, doc, count(*) over (partition by entity) as docs
    from (
        from query_table(sightings)
        qualify row_number() over (partition by entity order by is_own_page desc, doc) <= 24
    )
),
background as (
    -- The added documents keep a name from looking common just because the corpus is small.
    select name, count(*) / (select count(distinct doc) + 200 from query_table(surroundings)) as share
    from query_table(surroundings)
    group by name
),
together as (
    select entity, name, count(*) / (docs + 1) as share
    from query_table(surroundings) join sample using (doc)
    group by entity, name, docs
)
select entity, name, exact(ln(1 + together.share / background.share / 4)) as weight
from together join background using (name);

-- Where the edges lead from each start, and the place of the weakest edge on the way.
--   edges(relation, source, target, fact, place), starts(relation, node)
-- A few wrong edges connect everything with everything, so the search has a budget: at a fork, the
-- n-th best edge costs n. That bounds the ways from a start at about 64.
create or replace macro walks_of(edges, starts) as table
with recursive
steps as materialized (
    select *, if(count(*) over fork = 1, 0, row_number() over (fork order by place)) as cost
    from query_table(edges)
    window fork as (partition by relation, source)
    qualify cost <= 6
),
ways as (
    select relation, node as start, node, 0::bigint as weakest, null::bigint as first_fact,
        0::bigint as spent, 0 as hops
    from query_table(starts)
    union all
    select ways.relation, start, target, greatest(weakest, place), coalesce(first_fact, fact),
        spent + cost, hops + 1
    from ways join steps on steps.relation = ways.relation and source = node
    where spent + cost <= 6 and hops < 24 and target <> start
)
select relation, start, node, weakest, first_fact from ways;

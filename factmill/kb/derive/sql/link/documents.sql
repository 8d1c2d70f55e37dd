-- Number the documents, and lay their mentions and candidates out as rows.

create or replace table docs as
with numbered as (
    select row_number() over (order by doc_id)::integer as doc, doc_id, title, wiki, revision, url,
        is_disambiguation, input_key, has_annotation
    from stored_pages join stored_texts using (doc_id)
)
-- Copies of one text share their `original`.
select * exclude (input_key), min(doc) over (partition by input_key) as original
from numbered;

create or replace table spans as
with flat as materialized (
    select doc, unnest(mentions, recursive := true), generate_subscripts(mentions, 1) as n
    from stored_mentions join docs using (doc_id)
),
spellings as (select text, name_of(text) as name from (select distinct text from flat))
select within_doc(doc, n) as mention, within_doc(doc, entity) as cluster, doc,
    start as start_char, "end" as end_char, text, name, type,
    coalesce(kinds.kind, 'other')::kind as kind
from flat join spellings using (text) left join kinds using (type);

-- What each date or number may be read from: its text, or with its other half, where the tagger cut
-- "29 September 1936" in two.
create or replace table value_texts as
with valued as (from spans where kind in ('date', 'number')),
halves as (
    select day.mention as first, day.cluster as first_cluster, year.mention, year.cluster,
        day.text || ' ' || year.text as text
    from (from valued where kind = 'date' and regexp_full_match(text, '\d{4}')) as year
    join (from valued where kind = 'date' and not regexp_matches(text, '\d{3}')) as day
        on day.mention + 1 = year.mention and year.start_char - day.end_char between 1 and 2
)
select mention, cluster, text, kind from valued
union all
select unnest([first, mention]), unnest([first_cluster, cluster]), text, 'date'::kind from halves;

create or replace view candidates as
with flat as (
    select doc, original, has_annotation, unnest(candidates) as candidate
    from stored_scores join docs using (doc_id)
)
select doc, original,
    within_doc(doc, candidate.subject) as subject,
    candidate.relation as relation_id,
    within_doc(doc, candidate.object) as object,
    probability(candidate.margin::double, a, b, c, d) as probability,
    probability(threshold, a, b, c, d) as threshold,
    candidate.evidence
from flat join calibrations using (has_annotation);

-- The few candidates that linking needs, and those that bring a relation the set does not list.
create or replace table hints as
select subject, relation_id, object, probability, probability >= threshold as is_confident
from candidates
anti join (from declared_relations where demonym is null and not identifies) using (relation_id);

-- A relation that the set does not list goes by its id, and has no constraints.
create or replace table relation_rules as
select row_number() over (order by relation_id)::smallint as relation, relation_id,
    coalesce(label, relation_id) as label,
    coalesce(columns('single_valued|acyclic|lies_in|identifies'), false),
    subject_types, object_types, demonym
from declared_relations full join (select distinct relation_id from hints) using (relation_id);

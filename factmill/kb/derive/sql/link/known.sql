-- The entities that have an identity before any name is looked up: pages, link targets, and those
-- of --aliases.

create or replace table own_pages as
with titled as (
    select doc, doc_id, title, wiki, original, name_of(unqualified(title)) as name
    from docs
    where not coalesce(is_disambiguation, false)
),
-- Outside a wiki, a title is an identity only if it is one text's, and the text uses it.
outside as (
    select doc, name, min(doc_id) over (partition by original, name) as doc_id
    from (from titled where wiki is null qualify count(distinct original) over (partition by title) = 1)
        as titled
    where exists (
        from spans
        where spans.doc = titled.doc and kind not in ('date', 'number') and spans.name = titled.name
        union all
        from spans
        where spans.doc = titled.doc and kind = 'place' and starts_with(titled.name, spans.name || ' ')
            and spans.text = before_comma(titled.title)
    )
)
select doc, name, 'page:' || doc_id as entity_id from titled where wiki is not null
union all
select doc, name, 'page:' || doc_id from outside;

create or replace table imported_entities as
select distinct entity_id, label, type, qid, qid_method, url from imported_names where alias is not null;

create or replace table known as
with sources as (
    select entity_id, 1 as trust, title as label, page.wiki, page_id, doc_id, page.url
    from own_pages join stored_pages as page on entity_id = 'page:' || doc_id
    union all by name
    select entity_id, 2 as trust, final_title as label, final_titles.wiki, page_id, url
    from final_titles
    left join titled_pages as page on entity_id = 'page:' || doc_id
    where not is_ambiguous
    union all by name
    select entity_id, 3 as trust, label, url from imported_entities
)
select row_number() over (order by entity_id)::integer as entity, * exclude (trust),
    name_of(unqualified(label)) as name
from (from sources qualify row_number() over (partition by entity_id order by trust) = 1);

create or replace table subjects as
select doc, entity, own_pages.name, label from own_pages join known using (entity_id);

create or replace table links as
select doc, start_char, end_char, text, raw_links.name, entity
from raw_links join final_titles using (wiki, title) join known using (entity_id);

drop table raw_links;

-- Follow every link through its redirects to a title, and find the page that has the title.

create or replace table raw_links as
with flat as materialized (
    select doc, wiki, link.start as start_char, link."end" as end_char, link.target, text
    from (select doc_id, unnest(links) as link, unnest(excerpts(text, links)) as text from stored_texts)
    join docs using (doc_id)
    where wiki is not null
),
spellings as (select text, name_of(text) as name from (select distinct text from flat))
select * exclude (target), split_part(target, '#', 1) as title
from flat join spellings using (text)
-- A link to a section names the page only if its text is part of the page's title.
where case when contains(target, '#') then contains(name_of(split_part(target, '#', 1)), name) else true end;

-- A page that was deleted without --prune may share its title with a newer one.
create or replace table titled_pages as
select wiki, title, doc_id, page_id, url, redirect, is_disambiguation
from stored_pages
where wiki is not null
qualify row_number() over (partition by wiki, title order by revision desc nulls last, doc_id) = 1;

-- A redirect to a section, such as a character's in a list, is itself the thing's title.
create or replace table redirects as
select wiki, title, redirect from titled_pages where not contains(redirect, '#');

create or replace table final_titles as
with recursive chain as (
    select wiki, title, title as final_title, 0 as hops
    from (
        select wiki, title from raw_links
        union select wiki, title from titled_pages
        -- A demonym is as good as a link to its country.
        union select wiki, label from (select distinct wiki from docs where wiki is not null), word_senses
    )
    union all
    select wiki, chain.title, redirect, hops + 1
    from chain join redirects using (wiki)
    where redirects.title = final_title and hops < 16
)
select chain.wiki, chain.title, final_title,
    coalesce(is_disambiguation, false)
        or coalesce(qualifier_of(final_title) = getvariable('disambiguation'), false) as is_ambiguous,
    if(doc_id is null or redirect is not null,
        'title:' || chain.wiki || ':' || final_title, 'page:' || doc_id) as entity_id
from chain
left join titled_pages as page on page.wiki = chain.wiki and page.title = final_title
-- Only a chain's end is left, so a loop of redirects leads nowhere.
where redirect is null or contains(redirect, '#');

-- Anchors: the mentions whose entity the page itself gives, by bold type, title or link.

-- [[Siege of Boston|Boston]] and [[Tokyo subway|Tokyo]] leave the places what they are.
create or replace macro is_topic(title) as regexp_matches(before_comma(title), getvariable('topic_titles'));

create or replace table marked as
with opening as (
    -- Bold type names the subject only in the first paragraph that has any.
    select doc_id, text, bold, bold[1].start as first_start,
        strpos(text[bold[1].start + 1:] || chr(10), chr(10)) + bold[1].start as paragraph_end
    from stored_texts
    where len(bold) > 0 and coalesce(bold[1].start < headings[1].start, true)
),
bold_spans as (
    select doc_id, span.start as start_char, span."end" as end_char, text,
        span.start = first_start as is_first
    from (select * exclude (bold, text), unnest(bold) as span, unnest(excerpts(text, bold)) as text from opening)
    where span."end" <= paragraph_end
)
select doc, start_char, end_char, text, name_of(text) as name, entity, 'subject' as method
from bold_spans join docs using (doc_id) join subjects using (doc)
-- The bold names of "Bonnie and Clyde" are two people, and neither is the page.
where name_of(text) = subjects.name
    or not list_has_any(string_split(subjects.name, ' '), getvariable('conjunctions'))
union all by name
select *, 'link' as method from links;

create or replace table anchors as
with touching as materialized (
    select mention, cluster, spans.doc, spans.name, kind, entity, method,
        spans.name = marked.name as is_whole,
        spans.start_char >= marked.start_char and spans.end_char <= marked.end_char as is_inside,
        spans.start_char <= marked.start_char and spans.end_char >= marked.end_char as is_around,
        spans.text, marked.text as marked_text, marked.start_char as marked_start
    from spans join marked
        on spans.doc = marked.doc
        and spans.start_char < marked.end_char and marked.start_char < spans.end_char
),
-- "Government Code and Cypher School" is one link that the tagger took for two organisations.
pieced as (
    select doc, marked_start, method, true as is_pieced
    from touching
    where is_inside and not is_whole and not contains(marked_text, ', ')
    group by all
    having min(kind) = max(kind) and bool_or(starts_with(marked_text, text))
        and bool_or(ends_with(marked_text, text))
),
fitting as (
    select mention, cluster, doc, touching.name, kind, entity, method, is_whole, marked_start
    from touching
    join (select entity, name, label from known) as known using (entity)
    left join pieced using (doc, marked_start, method)
    where case
        -- [[1989 (album)|1989]] is an album, but [[1989 in music|1989]] is a year.
        when kind in ('date', 'number') then
            touching.name = known.name and (qualifier_of(label) is not null or method = 'subject')
        when touching.name = known.name then true
        when is_whole then not (kind = 'place' and method = 'link' and is_topic(label))
        when is_inside and is_pieced then true
        -- [[Compton, California]], tagged as two places.
        when is_inside and kind = 'place' then text = before_comma(label)
        -- A name that the tagger cut short, unlike the one in "Death of John Lennon".
        when is_inside then
            (2 * length(text) > length(marked_text) or (kind = 'person' and method = 'subject'))
            and not regexp_matches(replace(marked_text, text, ''), '(^| )\p{Ll}')
        -- King [[Henry VIII]], unlike the [[Marvel Comics|Marvel]] Universe.
        when is_around then kind = 'person' and (2 * length(marked_text) > length(text) or method = 'subject')
    end
)
select * exclude (marked_start) from fitting
-- A bold link is another page's subject.
qualify row_number() over (partition by mention order by method, marked_start) = 1;

-- The title names the subject too, unless a link gives that name to something else, or it is short
-- for a fuller name that comes later, such as a son's.
insert into anchors by name
with titled as materialized (
    select mention, cluster, spans.doc, spans.name, kind, entity,
        cluster = arg_min(cluster, (start_char::bigint << 32) + mention) over (partition by spans.doc) as is_first
    from spans join subjects on spans.doc = subjects.doc
    where kind not in ('date', 'number')
        and (spans.name = subjects.name or (kind = 'place' and text = before_comma(label)))
),
fuller as (
    select cluster from spans join (from titled where not is_first) as later using (cluster)
    where starts_with(spans.name, later.name || ' ')
)
select * exclude (is_first), 'subject' as method, true as is_whole
from titled
anti join fuller using (cluster)
anti join anchors using (mention)
anti join (from anchors where method = 'link') using (doc, name);

drop table marked;

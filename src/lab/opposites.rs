//! Opposites and converses that WordNet doesn't record. These lists are model-labelled.
//!
//! Commas end a group, and colons part its sides. Each word is opposed to those of the group's other sides.

use crate::english::is_listed;

const ADVERBS_AND_FUNCTION_WORDS: &str = "before until:after since following, above over:below under beneath, with:without, \
    for:against, to toward towards into:from, up:down, on:off, in inside within:out outside, if:unless, \
    all every always:no none never, many most:few, more:less fewer, because:although despite, ahead:behind, \
    together jointly:separately apart alone, early earlier:late later, often frequently usually:rarely seldom never, \
    slightly barely somewhat:greatly considerably significantly substantially, partly partially:wholly completely entirely, \
    suddenly abruptly:gradually, deliberately intentionally:accidentally, gladly eagerly:reluctantly, here:there, \
    yesterday:today:tomorrow, north:south:east:west, left:right, first firstly:second secondly:third thirdly:last lastly, \
    finally:initially, \
    rightly correctly:wrongly, gently:roughly harshly, abroad:home, likewise similarly:conversely";

const VERBS: &str = "support back favor endorse advocate:oppose resist, defend protect:attack threaten, \
    uphold affirm:overturn overrule reverse quash, ask:answer reply, teach:learn, save earn:spend waste, \
    buy purchase:sell, rent lease:buy sell, send:receive, give:receive take, borrow:lend loan, lead:follow, \
    worsen aggravate exacerbate:improve ease relieve reduce alleviate, help aid:hinder harm hurt, \
    increase raise boost expand:decrease reduce lower cut, rise climb soar surge grow:fall drop decline plunge shrink, \
    allow permit enable:prevent forbid ban prohibit, cause:prevent, accept approve:reject refuse decline deny, \
    admit confess confirm:deny, believe trust:doubt, hope:fear, love like enjoy:hate dislike loathe, \
    praise applaud:criticize condemn blame, reward:punish, hire employ recruit:fire dismiss sack, \
    create build:destroy demolish, break damage:repair fix mend, find:lose, hide conceal:reveal show expose, \
    arrive enter:leave depart, join:quit leave, stay remain:leave depart, start begin:stop end finish, continue:stop cease, \
    win:lose, succeed pass:fail, remember:forget, notice heed:ignore overlook, obey comply:defy disobey violate, \
    add:remove subtract delete, keep retain:discard abandon, catch capture:release free, throw:catch, \
    attract:repel deter, gather:scatter, unite merge:divide split separate, whisper murmur:shout yell scream, \
    smile grin:frown scowl, laugh:cry weep sob, sit:stand, sleep:wake, speak talk:listen, read:write, \
    accelerate hasten speed:slow delay, simplify:complicate, calm soothe:upset agitate, please delight:annoy anger, \
    prove:refute, produce:consume, invest deposit:withdraw, advance:retreat, acquit:convict, surrender yield:resist, \
    heat warm:cool chill, freeze:melt thaw, fill:empty drain, tighten:loosen, exceed:trail, live survive:die perish, \
    overestimate exaggerate:underestimate understate, welcome:shun, marry:divorce, bless:curse, imply:infer";

const NOUNS: &str = "host hostess:guest visitor, landlord landlady:tenant lodger, employer boss:employee worker, \
    teacher tutor:student pupil, doctor physician:patient, buyer customer:seller vendor supplier, lender creditor:borrower debtor, \
    producer:consumer, author writer:reader, speaker:listener, sender:recipient, parent:child, master:servant, \
    leader:follower, winner:loser, predator hunter:prey, plaintiff victim:defendant, friend ally:enemy foe rival opponent, \
    supporter advocate proponent:opponent critic, hero:villain, expert professional:novice amateur beginner, \
    ancestor predecessor:descendant successor, husband:wife, mother:father, son:daughter, brother:sister, uncle:aunt, \
    boy:girl, king:queen, cause:effect result consequence, question:answer reply, problem:solution, supply:demand, \
    benefit advantage gain:cost drawback risk, profit:loss, income revenue:expense expenditure, asset:liability, \
    strength:weakness, success victory triumph:failure defeat, reward:punishment penalty, praise:criticism blame, \
    increase rise growth:decrease fall decline drop reduction, shortage lack scarcity:surplus excess abundance, \
    support:opposition, agreement:dispute, peace:war conflict, safety:danger risk, order:chaos, health:illness disease, \
    wealth:poverty, pleasure:pain, joy happiness:sorrow grief sadness, hope:fear despair, love:hatred, courage:fear, \
    truth fact:lie fiction myth, theory:practice, quality:quantity, right:duty, rule:exception, input:output, \
    beginning start:end finish, birth life:death, arrival:departure, entrance:exit, past:present:future, \
    dawn sunrise:dusk sunset, morning:afternoon:evening, day:night, spring:summer:autumn:winter, north:south:east:west, \
    top:bottom, front:back rear, floor:ceiling, noise:silence, light:darkness, heat:cold, \
    city:countryside, whole:part, majority:minority, similarity:difference, import:export, attack:defense";

const ADJECTIVES: &str = "sweet:bitter sour salty, hot warm:cold cool, big large huge:small little tiny, \
    cheap:expensive costly, easy simple:difficult hard complex complicated, safe:dangerous risky, \
    happy glad:sad miserable angry, calm relaxed:nervous anxious tense, brave:afraid cowardly, kind gentle:cruel harsh, \
    polite:rude, proud:ashamed, rich wealthy:poor, healthy:sick ill, alive:dead, full:empty hungry, clean:dirty filthy, \
    interesting exciting:boring dull, clever smart:stupid foolish, beautiful pretty:ugly, modern new:ancient old, \
    common frequent usual:rare, mild slight minor:severe serious major, temporary:permanent, optional voluntary:mandatory compulsory, \
    previous former preceding:next subsequent following, past:present:future, first initial:last final, \
    general:specific, local:global, private:public, urban:rural, natural:artificial, real genuine:fake, \
    clear:vague, strict:lenient, generous:stingy, busy:idle, crowded:empty deserted, physical:mental, oral:written, \
    theoretical:practical, qualitative:quantitative, northern:southern:eastern:western, daily:weekly:monthly:yearly, \
    beneficial helpful:harmful, sufficient adequate:scarce, similar identical:different opposite, positive:negative";

pub fn of(word: &str) -> impl Iterator<Item = &'static str> {
    let lists =
        [NOUNS, VERBS, ADJECTIVES, ADVERBS_AND_FUNCTION_WORDS].into_iter().filter(move |list| list.contains(word));
    let is_ours = move |side: &str| is_listed(side, word);
    let own_groups = lists.flat_map(|list| list.split(", ")).filter(move |group| group.split(':').any(is_ours));
    own_groups.flat_map(|group| group.split(':')).filter(move |side| !is_ours(side)).flat_map(|side| side.split(' '))
}

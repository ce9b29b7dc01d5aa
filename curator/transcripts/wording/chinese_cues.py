"""Lists the forms in which people state lasting things in Chinese. The patterns are in simplified script."""

from curator.language.negation import CHINESE_DO_NOT
from curator.model.memory import MemoryType
from curator.transcripts.wording.cues import CueGroup, CueStrength, SentenceRule

CLAUSE = r"(?:^|[，,；;：:、 ])"
"""What can stand before the first word of a clause."""
WITHIN = r"[^，,。；;]"
"""One character that does not end the clause."""
DO_NOT = f"(?:{CHINESE_DO_NOT})"
_STEP = r"(?:修改|改|提交|推送|发布|发版|合并|部署|上线|写|开发|完成|做完|回答|回复|对话|交互|新增|重构|任务)"
"""Something that is done in every piece of work."""
_TONGUE = r"(?:简体|繁体)?(?:中文|英文|汉语|英语)"

_FROM_NOW_ON = SentenceRule(
    "zh-from-now-on",
    "An order is given for the future.",
    rf"""(?:{CLAUSE}|你|我们|请|希望|记得|所以)(?:以后|今后|往后|下次)(?!再|如果|可能|也许|会|还[会要]|有|打开|进入|登录)
    .{{0,20}}?(?:都|要|请|用|先|只|必须|记得|避免|统一|直接|注意|能不能|{DO_NOT})""",
    matches=["以后提交信息都用英文"],
    spares=["以后再说吧"],
)
_ALWAYS = SentenceRule(
    "zh-always-or-never",
    "An order holds always, or never.",
    rf"永远都?(?:不要|别|不能|用|使用|要)|一律|严禁|(?:{CLAUSE}|请|要)(?:始终|总是)(?:使用|用|保持|先|以)",
    matches=["永远别改锁文件", "金额一律用分", "严禁跳过测试", "始终保持主干可发布"],
    spares=["页面总是卡住"],
)
_EVERY_TIME = SentenceRule(
    "zh-every-time",
    "Something is to be done each time that a step of the work is.",
    rf"(?<!不要)每一?次{WITHIN}{{0,4}}{_STEP}.{{0,20}}?(?:都[要得请先需]|必须|记得|要先|请|才能)",
    matches=["每次改完都要跑单测"],
    spares=["每次点击按钮都要刷新"],
)
_LANGUAGE = SentenceRule(
    "zh-language",
    "The person names the language to answer or write in.",
    rf"""(?:用|说|讲){_TONGUE}(?:\W|$|[跟和与]我|进行|来|回|交|沟通|对话|输出|写|解释)
    |{_TONGUE}(?:回答|回复|交流|沟通|注释)|(?:注释|回复|回答|提交信息){WITHIN}{{0,3}}[用是要]{_TONGUE}""",
    matches=["请讲中文", "英文回复就好", "注释要英文"],
    spares=["中文标题显示不全"],
)
_BAD_HABIT = SentenceRule(
    "zh-stop-doing",
    "The agent is told to drop a habit or a tool.",
    rf"""{DO_NOT}(?:再|总是|老是|每次|擅自|随便|随意|主动|自作主张|私自|自动(?:提交|推送|运行|执行|启动))
    |(?:{CLAUSE}|请|也)(?:{DO_NOT}|不再|不让)使?用 ?(?:CODE|TOOL|[a-z])""",
    matches=["不要擅自升级依赖", "别用 npm"],
    spares=["两者的区别再讲一遍"],
)
_ALL_ALIKE = SentenceRule(
    "zh-all-alike",
    "Everything of a kind is to be done in one way.",
    rf"""(?:所有|全部|任何|每个|凡是){WITHIN}{{1,20}}(?:都?必须|都(?:要|应该|用|使用|放|保存在|写在))
    |统一 ?(?:用|使用|采用|走|为|放|写在|返回|由|通过|以)""",
    matches=["所有接口都要有测试", "时间统一用 UTC"],
    spares=["把两个脚本的名字统一"],
)
_AROUND_A_STEP = SentenceRule(
    "zh-around-a-step",
    "An order is tied to a step that all work has, such as committing.",
    rf"{_STEP}(?:完|代码)*(?:之|以)?[前后][，,]?{WITHIN}{{0,4}}(?:先|都要|记得|必须)",
    matches=["提交前先跑测试"],
    spares=["提交后页面白屏了"],
)
_PLAIN_ORDER = SentenceRule(
    "zh-plain-order",
    "The sentence is a plain prohibition or obligation.",
    rf"""(?:{CLAUSE}|请|也|就|你|端|里|注意|千万){DO_NOT}(?!了|管|出|遗漏|着急|急|调整|修改)
    |不(?:需要|用)(?:考虑|兼容|支持|你|帮我|给我)
    |(?:必须|务必|一定要|只能|尽量|优先)(?:用|使用|放|写|加|先|在|通过|遵|按|避免|保持)
    |(?<![否还全不])记得|(?:都|要|应该)(?:放|写)在""",
    matches=["日志里不要带密钥", "不需要考虑旧浏览器", "尽量用标准库", "记得更新文档", "常量要放在一处"],
    spares=["不用了", "我不记得了"],
)
_CHOICE_OF_TOOL = SentenceRule(
    "zh-choice-of-tool",
    "A tool is chosen over another.",
    r"用 ?(?:CODE|TOOL).{0,12}(?:而不是|不要用|别用|不用|代替|替代|就行|就好|来?管理)",
    matches=["用 uv 管理依赖"],
    spares=["用 grep 找一下"],
)
_PROJECT_USES = SentenceRule(
    "zh-project-uses",
    "The sentence says what the project or the team uses.",
    r"""(?:我们|咱们|项目|专案|团队|公司|仓库|前端|后端)(?:里|中|这边)?(?:现在|已经|一直|都|只|是|不|不再)*
    (?:用的是|使用的是|采用|使用了?|用|改用|[只不]支持)(?!户|到|了|这|那|来|的[^是])""",
    matches=["我们项目用的是 pnpm"],
    spares=["后端用户表是空的"],
)
_THIS_PROJECT = SentenceRule(
    "zh-this-project",
    "The sentence says what the project is, or names a part of its stack.",
    rf"""(?:这|项目)(?:只|就)?是(?:一?个|我的)(?!什么){WITHIN}{{0,24}}(?:项目|毕设|毕业设计)
    |^(?:技术栈|(?:前端|后端)?框架|(?:编程|开发|程式)?语言|数据库)(?:[：:]|为|是|用|使用) ?[A-Za-z]""",
    matches=["这是一个内部项目", "后端框架：Gin"],
    spares=["这是个什么项目"],
)
_HOW_IT_IS = SentenceRule(
    "zh-how-it-is",
    "The sentence says what a thing is, where it runs or what shares it.",
    r"[用存放走]的是|(?:部署|运行|跑|保存|存放)在(?!哪)|共用|是 ?(?:CODE|TOOL)",
    matches=["金额存的是分", "服务跑在内网", "两个服务共用一个库", "缓存是 Redis"],
    spares=["服务部署在哪"],
)

CUES = (
    CueGroup(CueStrength.EXPLICIT, MemoryType.CONSTRAINT, _FROM_NOW_ON),
    CueGroup(CueStrength.STRONG, MemoryType.CONSTRAINT, _ALWAYS),
    CueGroup(CueStrength.STRONG, MemoryType.PROCEDURE, _EVERY_TIME),
    CueGroup(CueStrength.STRONG, MemoryType.PREFERENCE, _LANGUAGE),
    CueGroup(CueStrength.FAIR, MemoryType.CONSTRAINT, _BAD_HABIT, _ALL_ALIKE),
    CueGroup(CueStrength.FAIR, MemoryType.PROCEDURE, _AROUND_A_STEP),
    CueGroup(CueStrength.FAIR, MemoryType.DECISION, _PROJECT_USES),
    CueGroup(CueStrength.FAIR, MemoryType.FACT, _THIS_PROJECT),
    CueGroup(CueStrength.WEAK, MemoryType.CONSTRAINT, _PLAIN_ORDER),
    CueGroup(CueStrength.WEAK, MemoryType.DECISION, _CHOICE_OF_TOOL),
    CueGroup(CueStrength.WEAK, MemoryType.FACT, _HOW_IT_IS),
)

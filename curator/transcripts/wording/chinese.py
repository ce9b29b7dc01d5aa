"""Lists the Chinese requests and signals, and puts the Chinese rules together."""

import re

from curator.text.rules import WordingRule
from curator.transcripts.wording.chinese_cues import CLAUSE, CUES, DO_NOT, WITHIN
from curator.transcripts.wording.cues import LanguageRules, SentenceRule, Signal, SignalWords

_REQUEST = SentenceRule(
    "zh-remember",
    "The agent is asked to remember something, or to put it among its rules.",
    rf"""(?:{CLAUSE}|请|你|要|并|给我|帮我)(?:记住|牢记|切记|谨记)(?!密码|用户|登录|上次|状态|位置|我的?功能|我\W)
    |(?:写|加|记|存|放|补充|添加|记录|保存)(?:到|进|入|在){WITHIN}{{0,12}}
    (?:(?<!校验|验证|匹配|路由|游戏|计算)规则|规范|约定|铁律|记忆|备忘|RULEFILE|rules?|memory)""",
    matches=["记住，金额用分", "把这条写进 AGENTS.md"],
    spares=["加一个记住密码的功能", "把手机号加到校验规则里"],
)
_REQUEST_FRAME = WordingRule(
    "zh-request-frame",
    "These words of a request lead up to what is to be written down.",
    r"""^.{0,40}?(?:写明|注明|写上|写清楚|(?:记住|牢记|切记|谨记)了?(?!这|它)
    |(?:规则|规范|约定|铁律|一条|\.md)当?[里中]?[：:，,])[：:，,\s]*""",
    matches=["记住，金额用分"],
    spares=["记住这一点"],
)
_REQUEST_TOPIC = WordingRule(
    "zh-request-topic",
    "A request names what the rule is about, without stating it.",
    r"把.{6,}(?:写|加|记|存)",
    matches=["把分支命名的做法写进规则"],
    spares=["把这个写进规则"],
)
_INQUIRY = SentenceRule(
    "zh-inquiry",
    "The sentence asks or talks about a request, and makes none.",
    r"为什么|为啥|有没有|了吗|还是|记住.{0,8}(?:功能|选项)",
    matches=[
        "为什么写进规则",
        "为啥写进规则",
        "有没有写进规则",
        "写进规则了吗",
        "还是没记住",
        "要记住筛选的选项",
    ],
    spares=["把这条写进规则"],
)
_CONTRAST = SentenceRule(
    "zh-signal-contrast",
    "A later clause sets one way against another.",
    rf"[，,] ?(?:不是|{DO_NOT}|直接)",
    matches=["用分，不要用元"],
    spares=["不要用元"],
)
_POINTING = SentenceRule(
    "zh-signal-pointing",
    "The sentence points at one thing that is on the table now.",
    r"这个(?!项目|仓库|框架)",
    matches=["这个函数太长"],
    spares=["这个项目很老"],
)
_ERRAND = SentenceRule(
    "zh-signal-errand",
    "The sentence asks for one piece of work.",
    r"(?:^|请你?|并)(?:分析|检查|查看|修复|完善|优化|实现|更新|添加|将)",
    matches=["请修复登录"],
    spares=["提交前先检查"],
)
_QUESTION = SentenceRule(
    "zh-signal-question",
    "The first clause is a question.",
    r"^[^，,]*(?:[?？吗呢么]\W*$|[吗呢][，,]|什么|为啥|如何|有没有|是不是|是否|能否|咋|哪|怎么(?!样))",
    matches=["哪些文档必须保留"],
    spares=["我们用 gradle，依赖怎么加？"],
)

_SIGNALS = {
    Signal.PRACTICE: SignalWords(
        """测试 单测 用例 提交 推送 分支 合并 注释 文档 日志 命名 依赖 第三方 类型 架构 目录 文件夹 脚本 命令 部署
        发布 模拟数据 终端 迁移 硬编码 写死 兼容 重构 规范 风格 异常 密钥 框架 变量 驼峰 回复 回答 启动 中文 英文
        总结 包管理 审核 commit push mock lint emoji service controller TOOL"""
    ),
    Signal.SETTING: SignalWords(
        """接口 版本 生产 线上 上线 环境 数据库 字段 编译 构建 仓库 服务器 电脑 内网 代理 镜像 端口 缓存
        时区 金额 单位 编码 公司 客户 团队 SYSTEM"""
    ),
    Signal.GENERAL: SignalWords("所有 任何 一律 统一 每次 一般 通常 永远 都"),
    Signal.SCOPE: SignalWords("我们 本项目 整个项目 全局"),
    Signal.REASON: SignalWords("因为 所以 否则 不然"),
    Signal.CONTRAST: SignalWords("而不是 而是 只", _CONTRAST),
    Signal.ASIDE: SignalWords("注意 其实 记得 提醒"),
    Signal.PRODUCT: SignalWords(
        """按钮 页面 界面 弹窗 菜单 图标 卡片 列表 表格 下拉 输入框 侧边栏 导航 颜色 字体 样式 高度 宽度
        间距 居中 布局 动画 点击 滚动 显示 展示 隐藏 展开 选中 勾选 跳转 刷新 登录 用户 图片 文字 默认 功能"""
    ),
    Signal.POINTING: SignalWords(
        "这里 这行 这段 这块 这些 上面 上述 以下 其他 其它 别的 现有 原有 原来 如图 看图", _POINTING
    ),
    Signal.ERRAND: SignalWords("帮我 现在 立即 看下 看看 改成 加个 告诉我", _ERRAND),
    Signal.EVENT: SignalWords("报错 还是 失败 刚才 有问题 没反应 无法"),
    Signal.TENTATIVE: SignalWords("可能 好像 似乎 大概 要不 如果"),
    Signal.PASSING: SignalWords("暂时 暂不 先不 先别 这次 本次 现在先 临时 今天"),
    Signal.QUESTION: SignalWords("", _QUESTION),
}

CHINESE = LanguageRules(
    cues=CUES,
    signals=_SIGNALS,
    requests=(_REQUEST,),
    request_frame=_REQUEST_FRAME,
    request_topic=_REQUEST_TOPIC,
    inquiry=_INQUIRY,
    clause_break=re.compile(r"[，,；;]"),
    has_spaces=False,
    runs_on=True,
)
